package org.phaseless.detector;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Parallel;
import org.phaseless.math.Simd;
import org.phaseless.math.Vectors;

/**
 * The smoothed amplitude loss, sum w (sqrt(|u|^2 + b^2 / 4) - sqrt(b^2 + b^2 / 4))^2 / 2, for
 * measured amplitudes b. The smoothing removes the kink at u = 0, and most local minima with it.
 */
public final class AmplitudeLoss implements BlockLoss {
    private static final float SMOOTHING = 0.25f;
    private static final float TARGET = (float) Math.sqrt(1 + SMOOTHING);

    private final float[] amplitudes;

    private final float[] weights;

    /** Keeps both arrays. Negative amplitudes, which noise gives, are set to zero. */
    public AmplitudeLoss(float[] amplitudes, float[] weights) {
        this.amplitudes = amplitudes;
        this.weights = weights;
        Parallel.forStretches(
                amplitudes.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        amplitudes[i] = (amplitudes[i] + Math.abs(amplitudes[i])) / 2;
                    }
                });
    }

    /** The loss at a relative residual of about 1. */
    public double scale() {
        return Vectors.weightedSquares(amplitudes, weights) / (2 * (1 + SMOOTHING));
    }

    @Override
    public double apply(int first, int count, float[] re, float[] im) {
        return Parallel.sum(
                count,
                (start, end) -> {
                    double loss = 0;
                    int whole = end - (end - start) % Simd.LANES;
                    for (int from = start; from < whole; from += Simd.RUN) {
                        loss +=
                                apply(
                                        amplitudes,
                                        weights,
                                        first,
                                        from,
                                        Math.min(whole, from + Simd.RUN),
                                        re,
                                        im);
                    }
                    return (loss
                                    + (whole < end
                                            ? applyToRest(first, whole, end - whole, re, im)
                                            : 0))
                            / 2;
                });
    }

    /** Fewer than a vector's worth, in copies that are padded with weights of zero. */
    private float applyToRest(int first, int from, int count, float[] re, float[] im) {
        float[] real = padded(re, from, count), imaginary = padded(im, from, count);
        float loss =
                apply(
                        padded(amplitudes, first + from, count),
                        padded(weights, first + from, count),
                        0,
                        0,
                        Simd.LANES,
                        real,
                        imaginary);
        System.arraycopy(real, 0, re, from, count);
        System.arraycopy(imaginary, 0, im, from, count);
        return loss;
    }

    private static float[] padded(float[] values, int from, int count) {
        return Arrays.copyOf(Arrays.copyOfRange(values, from, from + count), Simd.LANES);
    }

    private static float apply(
            float[] amplitudes,
            float[] weights,
            int first,
            int from,
            int to,
            float[] re,
            float[] im) {
        FloatVector sum = broadcast(SPECIES, 0);
        for (int i = from; i < to; i += Simd.LANES) {
            FloatVector b = fromArray(SPECIES, amplitudes, first + i);
            FloatVector real = fromArray(SPECIES, re, i), imaginary = fromArray(SPECIES, im, i);
            FloatVector smooth =
                    real.mul(real)
                            .add(imaginary.mul(imaginary))
                            .add(b.mul(b).mul(SMOOTHING))
                            .add(1e-30f)
                            .sqrt();
            FloatVector error = smooth.sub(b.mul(TARGET));
            FloatVector weighted = error.mul(fromArray(SPECIES, weights, first + i));
            FloatVector factor = weighted.div(smooth);
            real.mul(factor).intoArray(re, i);
            imaginary.mul(factor).intoArray(im, i);
            sum = sum.add(weighted.mul(error));
        }
        return Simd.sum(sum);
    }
}
