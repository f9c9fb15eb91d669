package org.phaseless.detector;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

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

    private final float[] amplitudes;

    private final float[] weights;

    /** Keeps both arrays. Negative amplitudes, which noise gives, are set to zero. */
    public AmplitudeLoss(float[] amplitudes, float[] weights) {
        this.amplitudes = amplitudes;
        this.weights = weights;
        for (int i = 0; i < amplitudes.length; i++) {
            amplitudes[i] = (amplitudes[i] + Math.abs(amplitudes[i])) / 2;
        }
    }

    /** The loss at a relative residual of about 1. */
    public double scale() {
        double power = 0;
        for (int i = 0; i < amplitudes.length; i++) {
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
        int i = from;
        for (; i <= to - Simd.LANES; i += Simd.LANES) {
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
        float total = Simd.sum(sum);
        for (; i < to; i++) {
            float b = amplitudes[first + i];
            float smooth =
                    (float) Math.sqrt(re[i] * re[i] + im[i] * im[i] + b * b * SMOOTHING + 1e-30f);
            float error = smooth - b * TARGET;
            re[i] *= error * weights[first + i] / smooth;
            im[i] *= error * weights[first + i] / smooth;
            total += error * error * weights[first + i];
        }
        return total;
    }
}
