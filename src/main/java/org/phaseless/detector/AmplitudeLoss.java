package org.phaseless.detector;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Parallel;
import org.phaseless.math.Simd;

/**
 * The smoothed amplitude loss, sum w (sqrt(|u|^2 + b^2 / 4) - sqrt(b^2 + b^2 / 4))^2 / 2, for
 * measured amplitudes b. The smoothing removes the kink at u = 0, and most local minima with it.
 */
public final class AmplitudeLoss implements BlockLoss {
    private static final float SMOOTHING = 0.25f;
    private static final float TARGET = (float) Math.sqrt(1 + SMOOTHING);
    private static final int STRETCH = 1024;

    private static final float[] ONES_THEN_ZEROS = new float[2 * Simd.LANES];

    static {
        Arrays.fill(ONES_THEN_ZEROS, 0, Simd.LANES, 1);
    }

    private final int size;

    /** Both arrays have a vector of zeros at the end, so that any block can be read whole. */
    private final float[] amplitudes;

    private final float[] weights;

    /** Negative amplitudes, which noise gives, count as zero. */
    public AmplitudeLoss(float[] amplitudes, float[] weights) {
        size = amplitudes.length;
        this.amplitudes = new float[size + Simd.LANES];
        for (int i = 0; i < size; i++) {
            this.amplitudes[i] = Math.max(amplitudes[i], 0);
        }
        this.weights = Arrays.copyOf(weights, size + Simd.LANES);
    }

    /** The loss at a relative residual of about 1. */
    public double scale() {
        double power = 0;
        for (int i = 0; i < size; i++) {
            power += weights[i] * amplitudes[i] * amplitudes[i];
        }
        return power / (2 * (1 + SMOOTHING));
    }

    @Override
    public double apply(int first, int count, float[] re, float[] im) {
        return Parallel.sum(
                count,
                (start, end) -> {
                    double loss = 0;
                    for (int from = start; from < end; from += STRETCH) {
                        loss += apply(first, from, Math.min(end, from + STRETCH), re, im);
                    }
                    return loss / 2;
                });
    }

    private float apply(int first, int from, int to, float[] re, float[] im) {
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
            // Lanes past the block's end belong to the next block.
            FloatVector weighted =
                    error.mul(fromArray(SPECIES, weights, first + i))
                            .mul(
                                    fromArray(
                                            SPECIES,
                                            ONES_THEN_ZEROS,
                                            Math.max(0, Simd.LANES - (to - i))));
            FloatVector factor = weighted.div(smooth);
            real.mul(factor).intoArray(re, i);
            imaginary.mul(factor).intoArray(im, i);
            sum = sum.add(weighted.mul(error));
        }
        return Simd.sum(sum);
    }
}
