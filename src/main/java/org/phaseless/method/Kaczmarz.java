package org.phaseless.method;

import java.util.function.DoubleConsumer;
import org.phaseless.detector.AmplitudeLoss;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Steps on one group of measurements at a time, each as long as would remove that group's loss
 * (Polyak's step). Where there are measurements to spare, a pass gains as much as several steps of
 * L-BFGS, and a random start serves.
 */
final class Kaczmarz {
    /** A relative residual that no unrelated object reaches. */
    static final double LOCKED = 0.25;

    /** The squared likeness to the object from which steps on the loss do better. */
    private static final double ALIGNED = 0.4;

    /** Longer steps shake a start out of shallow minima, and converge faster in the end. */
    private static final double OVERSHOOT = 1.2;

    /** A pass that leaves more than this share of the residual has met the noise. */
    private static final double STALL = 0.75;

    private final Sweep sweep;
    private final float[] x;
    private final float[] gradient;

    /** The group whose turn it is. */
    private int next;

    /** Works on x in place. */
    Kaczmarz(Sweep sweep, float[] x) {
        this.sweep = sweep;
        this.x = x;
        gradient = new float[x.length];
    }

    /** Whether there are three measurements for each real pixel, or four for each complex one. */
    static boolean suits(Instrument instrument, Sweep sweep, int measurements) {
        return sweep.groups() >= 3
                && measurements
                        >= 0.97 * instrument.pixels() * (instrument.hasComplexObject() ? 4 : 3);
    }

    /** Returns the next group's loss before the step. */
    double step(BlockLoss loss, double length) {
        double value = sweep.gradient(next++ % sweep.groups(), x, loss, gradient);
        Vectors.add(x, -2 * length * value / (Vectors.dot(gradient, gradient) + 1e-30), gradient);
        return value;
    }

    /**
     * Turns a random x towards the {@link SpectralStart}, by Oja's rule, and keeps its size. Far
     * from the object, that gains twice as fast as {@link #descend}. It overwrites the amplitudes.
     */
    void ascend(Instrument instrument, float[] amplitudes, float[] used, Progress progress) {
        int[] sample = Quantiles.sample(used.length, Quantiles.LIMIT, i -> used[i] != 0);
        float[] some = Vectors.select(amplitudes, sample);
        float[] weights = SpectralStart.toOptimalWeights(instrument, amplitudes, used);
        double measurements = Vectors.dot(used, used);
        Vectors.add(weights, -Vectors.dot(weights, used) / measurements, used);
        double signal =
                Vectors.weightedSquares(some, Vectors.select(weights, sample))
                        * measurements
                        / sample.length;
        BlockLoss quadratic = SpectralStart.quadratic(weights);
        double size = Vectors.norm(x),
                stride = size * Math.sqrt(2.0 * measurements / sweep.groups() / x.length);
        for (double value = 0;
                2 * value * sweep.groups() < ALIGNED * signal
                        && next < sweep.groups() * Math.log(x.length) / 3;
                next++) {
            progress.checkCancelled();
            value = sweep.gradient(next % sweep.groups(), x, quadratic, gradient);
            Vectors.add(x, stride / (Vectors.norm(gradient) + 1e-30), gradient);
            Vectors.scale(x, size / (Vectors.norm(x) + 1e-30));
        }
    }

    /**
     * Goes on to the tolerance or the noise, or gives up. Returns the relative residual of the last
     * pass, or 0 at the tolerance.
     */
    double descend(AmplitudeLoss loss, double tolerance, DoubleConsumer watch) {
        double scale = loss.scale();
        // A random start's likeness to the object is 1 / sqrt(n), and grows by a factor in each
        // pass.
        double patience = 6 + 2 * Math.log(x.length);
        double residual = 1;
        for (int pass = 0; pass < patience || residual < LOCKED; pass++) {
            double total = 0;
            for (int group = 0; group < sweep.groups(); group++) {
                watch.accept(residual);
                double value = step(loss, OVERSHOOT);
                total += value;
                if (residual < 30 * tolerance
                        && value * sweep.groups() < tolerance * tolerance * scale) {
                    return 0;
                }
            }
            double before = residual;
            residual = Math.sqrt(total / scale);
            if (before < LOCKED && !(residual < STALL * before)) {
                break;
            }
        }
        return residual;
    }
}
