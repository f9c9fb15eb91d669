package org.phaseless.joint;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.phaseless.math.Grid;
import org.phaseless.math.Noise;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Generator;
import org.phaseless.prior.LearntPrior;

/**
 * Alternates a gradient step of length 1 / L on the data with a learnt denoiser, with momentum
 * (Venkatakrishnan and others, 2013). The denoiser's noise level falls to sigma sqrt(w / L), and
 * the last iterates are averaged.
 */
final class PlugAndPlay {
    private static final double WEIGHT = 0.6;
    private static final double MOMENTUM = 0.8;
    private static final int STEPS = 48;
    private static final int AVERAGED = 8;

    /** The first noise level, over the last. */
    private static final double FIRST = 3;

    private final JointFit fit;
    private final Plane channels;
    private final double noise;
    private final Map<Integer, LearntPrior.Denoiser> denoisers = new TreeMap<>();
    private final double[] curvature = new double[2];
    private final boolean generates;

    PlugAndPlay(JointFit fit, LearntPrior prior, double noise) {
        this.fit = fit;
        // With few photons, much of the held-out miss is the fit's own error.
        this.noise =
                noise
                        * Math.sqrt(
                                WEIGHT
                                        / (1 + fit.camera().photon() / 0.3)
                                        * fit.goal().prior().weight());
        generates = prior instanceof Generator;
        Specimen specimen = fit.specimen();
        channels = specimen.channels();
        IntStream.range(0, 2)
                .filter(specimen::varies)
                .forEach(c ->
                        denoisers.put(
                                c,
                                prior.newDenoiser(
                                        generates ? fit.optics().view().size() : specimen.grid(),
                                        new SplittableRandom(c))));
        curvature[0] = largestCurvature(fit);
        curvature[1] =
                curvature[0]
                        * (specimen.isPolar()
                                ? Vectors.dot(channels.re(), channels.re()) / channels.re().length
                                : 1);
        if (specimen.isPolar() && fit.goal().support().length == 0) {
            // No measurement sees the phase's offset, and the images that a prior has learnt from
            // start at zero.
            Quantiles phase = Quantiles.of(channels.im());
            Vectors.add(
                    channels.im(),
                    0.03 * phase.at(0.999) - 1.03 * phase.at(0.02),
                    Vectors.filled(channels.im().length, 1));
        }
    }

    /**
     * A bound on the loss's curvature in the field: the largest eigenvalue of A* A, by power
     * iteration.
     */
    private static double largestCurvature(JointFit fit) {
        Grid grid = fit.optics().grid();
        Plane x =
                Plane.of(
                                grid,
                                Noise.gaussian(
                                        new float
                                                [(fit.goal().kind().isComplex() ? 2 : 1)
                                                        * grid.size()],
                                        new SplittableRandom(0)))
                        .add(1, fit.specimen().draw());
        for (int step = 0; step < 10; step++) {
            fit.optics()
                    .sweep(
                            x.copy().scale(1 / Math.sqrt(x.energy())),
                            fit.frames(),
                            (frame, intensity, _) -> {
                                Arrays.fill(
                                        intensity,
                                        (float)
                                                Math.exp(
                                                        fit.camera().brightness().values()[frame]));
                                return 0;
                            },
                            x);
        }
        return Math.sqrt(x.energy());
    }

    void anneal() {
        run(generates ? 4 * STEPS : STEPS, generates ? 10 : FIRST);
    }

    /** Goes on at the last noise level, after more measurements have joined. */
    void settle() {
        run(STEPS / 2, 1);
    }

    private void run(int steps, double first) {
        Plane previous = channels.copy();
        Plane gradient = new Plane(channels.grid());
        Plane mean = new Plane(channels.grid());
        for (int step = 0; step < steps; step++) {
            Plane last = channels.copy();
            channels.scale(1 + MOMENTUM).add(-MOMENTUM, previous);
            previous = last;
            fit.goal().checkCancelled();
            fit.optics().sweep(fit.specimen().draw(), fit.frames(), fit.camera(), gradient);
            fit.specimen().pullBack(gradient);
            double level = noise * Math.pow(first, Math.max(0, 1 - 2.0 * step / steps));
            denoisers.forEach((c, denoiser) -> {
                Vectors.add(channels.part(c), -1 / curvature[c], gradient.part(c));
                denoise(denoiser, channels.part(c), level / Math.sqrt(curvature[c]));
            });
            fit.constrain();
            mean.add(step < steps - AVERAGED ? 0 : 1.0 / AVERAGED, channels);
        }
        channels.set(mean);
    }

    /** A generator of objects knows nothing of the margin. */
    private void denoise(LearntPrior.Denoiser denoiser, float[] image, double sigma) {
        Grid view = fit.optics().view().size();
        float[] part =
                generates ? channels.grid().cut(image, 0, 0, view, new float[view.size()]) : image;
        denoiser.denoise(part, sigma);
        for (int row = 0; generates && row < view.height(); row++) {
            System.arraycopy(
                    part, row * view.width(), image, row * channels.grid().width(), view.width());
        }
    }
}
