package org.phaseless.method;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.RankLoss;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.Gemm;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/**
 * Random draws from a generator, measured once for all the images of a job, to start searches from.
 */
final class LatentBank {
    private static final int MOST_DRAWS = 2000;
    private static final int FEWEST_DRAWS = 200;

    /** Larger images take longer to draw, and get fewer draws. */
    private static final int PIXEL_BUDGET = 4_000_000;

    private static final int MOST_MEASUREMENTS = 2048;
    private static final int RANK_PER_LATENT = 5;
    private static final int MOST_PROBE_STEPS = 40;

    private final Problem problem;
    private final Generator generator;
    private final float[][] latents;

    /** The measurements at which the draws' amplitudes are kept. */
    private final int[] indices;

    private final float[][] amplitudes;
    private final Quantiles reference;
    private final double ambiguity;

    LatentBank(Problem problem, Generator generator, Progress progress) {
        this.problem = problem;
        this.generator = generator;
        latents =
                generator.drawLatents(
                        Math.clamp(PIXEL_BUDGET / generator.pixels(), FEWEST_DRAWS, MOST_DRAWS),
                        problem.random("bank", 0));
        indices =
                Quantiles.sample(problem.instrument().measurements(), MOST_MEASUREMENTS, _ -> true);
        amplitudes = new float[latents.length][];
        int batch = Math.min(Gemm.GROUP, generator.engine().largestBatch());
        Parallel.forEach(
                Math.ceilDiv(latents.length, batch),
                group -> {
                    progress.checkCancelled();
                    float[][] z =
                            Arrays.copyOfRange(
                                    latents,
                                    group * batch,
                                    Math.min(latents.length, (group + 1) * batch));
                    float[][] measured =
                            new FieldBatch(problem.instrument(), z.length)
                                    .amplitudes(new UnitImages(generator, z.length).of(z));
                    for (int row = 0; row < z.length; row++) {
                        amplitudes[group * batch + row] = Vectors.select(measured[row], indices);
                    }
                });
        List<float[]> some = Arrays.asList(amplitudes).subList(0, 32);
        reference =
                Quantiles.of(
                        NdArray.stack(NdArray.unnamed(some.size(), indices.length), some).real());
        ambiguity = unseenIfDeficient(progress);
    }

    /**
     * Many measurements that are mixtures of a few predict each other, whatever the image. So if
     * the rank is too low for the generator, this returns the share of an object that is unseen,
     * and otherwise 0.
     */
    private double unseenIfDeficient(Progress progress) {
        Instrument instrument = problem.instrument();
        double enough =
                Math.min(instrument.measurements() / 2.0, RANK_PER_LATENT * generator.latentSize());
        double goal = Math.max(0.1, 1 - enough / generator.pixels());
        float[] all = new float[instrument.measurements()];
        Arrays.fill(all, 1);
        return RankProbe.unseenShare(
                problem, new Sweep(instrument), all, Math.sqrt(goal), MOST_PROBE_STEPS, progress);
    }

    /** The estimate, with the ambiguity that a matrix of low rank adds to any. */
    Estimate qualify(Estimate estimate) {
        return estimate.noAmbiguityBelow(ambiguity);
    }

    Problem problem() {
        return problem;
    }

    Generator generator() {
        return generator;
    }

    /** The distribution of the draws' amplitudes. */
    Quantiles reference() {
        return reference;
    }

    /** The latent of the i-th best draw at explaining the measurements. It must not be changed. */
    IntFunction<float[]> ranked(Measurements measurements) {
        Measurements kept = measurements.select(indices);
        if (!kept.isInformative()) {
            return i -> latents[i % latents.length];
        }
        RankLoss loss = new RankLoss(kept, reference);
        // Each key is a cost, to a thousandth, above the draw's index.
        long[] keys = new long[latents.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (Math.round(1000 * loss.evaluate(amplitudes[i], null)) << 32) | i;
        }
        Arrays.sort(keys);
        return i -> latents[(int) keys[i % keys.length]];
    }
}
