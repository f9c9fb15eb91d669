package org.phaseless.method;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.instrument.HeldFrames;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.Modes;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.Noise;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;

/**
 * Chooses the measurements that a fit may not see. Two that always have the same ratio, such as a
 * repeated row, or opposite frequencies of a real object, would vouch for each other whatever the
 * image. So the choice goes by a key that such twins share: the ratio of their amplitudes for two
 * random objects.
 */
final class HoldOut {
    private static final int WANTED = 20;

    /** With fewer, a wrong image could pass by luck. */
    private static final int FEWEST = 8;

    /** Keys closer than this are equal but for rounding. Twins count as one measurement. */
    private static final double TWINS = 5e-5;

    /** Spreads the held-out ratios over their whole range. */
    private static final int BANDS = 17;

    /** An image's measurements, split in two. */
    record Split(Measurements all, Measurements fitted, float[] heldOut, int count) {
        /** Judges the amplitudes of a fit that saw only the fitted measurements. */
        Estimate.Check check(float[] amplitudes) {
            return check(new Misfit(fitted, amplitudes));
        }

        Estimate.Check check(Misfit misfit) {
            float[] marked = count > 0 ? heldOut : all.used();
            return new Estimate.Check(count, misfit.miss(marked), misfit.residual(marked));
        }
    }

    private final float[] keys;
    private final Quantiles reference;

    /** The frames to hold out whole, if the instrument has enough. */
    private final int[] frames;

    private final int frameSize;

    HoldOut(Problem problem) {
        Instrument instrument = Modes.one(problem.instrument());
        Sweep sweep = new Sweep(instrument);
        RandomGenerator random = problem.random("hold-out", 0);
        float[] first = Noise.white(instrument.objectLength(), random);
        float[] second = Noise.white(first.length, random);
        keys = new float[instrument.measurements()];
        int[] places = Quantiles.sample(keys.length, Quantiles.LIMIT, _ -> true);
        float[] amplitudes = new float[places.length];
        sweep.read(
                List.of(first, second),
                List.of(
                        Sweep.Reader.into(keys),
                        (from, count, others) -> {
                            int found = Arrays.binarySearch(places, from);
                            for (int i = found < 0 ? ~found : found;
                                    i < places.length && places[i] < from + count;
                                    i++) {
                                amplitudes[i] = keys[places[i]];
                            }
                            compare(from, count, others);
                        }));
        reference =
                Quantiles.of(
                        problem.instrument() instanceof Modes modes
                                ? modes.field(
                                        Noise.gaussian(new float[modes.objectLength()], random))
                                : amplitudes);
        Microscope microscope = problem.microscope();
        frames = microscope == null ? new int[0] : HeldFrames.of(microscope);
        frameSize = keys.length / problem.instrument().measurementAxes().getFirst().size();
    }

    private void compare(int first, int count, float[] second) {
        Parallel.forStretches(
                count,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        // A measurement that sees no light at all gets a key above any threshold.
                        float sum = keys[first + i] + second[i];
                        float ratio = sum > 0 ? BANDS * keys[first + i] / sum + 0.5f : 0.99f;
                        keys[first + i] = ratio - (int) ratio;
                    }
                });
    }

    /** The distribution of the amplitudes that a random object gives. */
    Quantiles reference() {
        return reference;
    }

    /** Holds out about the given fraction, but at least 20 and at most a quarter. */
    Split split(Measurements all, double fraction) {
        double[] gaps = Quantiles.of(keys, all.used()).gaps(TWINS);
        int distinct = gaps.length + 1;
        int wanted = Math.min(Math.max(WANTED, (int) (fraction * distinct)), distinct / 4);
        float[] heldOut = new float[keys.length];
        float[] fitted = all.used().clone();
        double threshold = wanted < FEWEST ? 0 : gaps[wanted - 1];
        Parallel.forStretches(
                keys.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        if ((frames.length > 0
                                        ? Arrays.binarySearch(frames, i / frameSize) >= 0
                                        : keys[i] < threshold)
                                && fitted[i] != 0) {
                            heldOut[i] = 1;
                            fitted[i] = 0;
                        }
                    }
                });
        int count = all.using(heldOut).usedCount();
        Measurements rest = all.using(fitted);
        return count > 0 && rest.isInformative()
                ? new Split(all, rest, heldOut, count)
                : new Split(all, all, new float[0], 0);
    }
}
