package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * A complex diagonal matrix, for real or complex vectors. Idle threads share a long product.
 *
 * @param values the real parts, and then the imaginary ones
 */
public record Diagonal(float[] values) {
    /** Writes the product with x. */
    public void multiply(float[] x, float[] re, float[] im) {
        inRuns((from, to) -> multiply(x, re, im, from, to));
    }

    private void multiply(float[] x, float[] re, float[] im, int from, int to) {
        int n = values.length / 2, second = x.length - n, i = from;
        float complex = second > 0 ? 1 : 0;
        for (; i <= to - LANES; i += LANES) {
            FloatVector a = fromArray(SPECIES, values, i), b = fromArray(SPECIES, values, n + i);
            FloatVector c = fromArray(SPECIES, x, i),
                    d = fromArray(SPECIES, x, second + i).mul(complex);
            a.mul(c).sub(b.mul(d)).intoArray(re, i);
            a.mul(d).add(b.mul(c)).intoArray(im, i);
        }
        for (; i < to; i++) {
            re[i] = values[i] * x[i] - values[n + i] * x[second + i] * complex;
            im[i] = values[i] * x[second + i] * complex + values[n + i] * x[i];
        }
    }

    /** Adds the adjoint's product to a sum. */
    public void accumulate(float[] re, float[] im, float[] sum) {
        inRuns((from, to) -> accumulate(re, im, sum, from, to));
    }

    private void accumulate(float[] re, float[] im, float[] sum, int from, int to) {
        int n = values.length / 2, second = sum.length - n, i = from;
        // A real sum takes both stores, and the later one stands.
        for (; i <= to - LANES; i += LANES) {
            FloatVector a = fromArray(SPECIES, values, i), b = fromArray(SPECIES, values, n + i);
            FloatVector c = fromArray(SPECIES, re, i), d = fromArray(SPECIES, im, i);
            FloatVector real = a.mul(c).add(b.mul(d)).add(fromArray(SPECIES, sum, i));
            a.mul(d)
                    .sub(b.mul(c))
                    .add(fromArray(SPECIES, sum, second + i))
                    .intoArray(sum, second + i);
            real.intoArray(sum, i);
        }
        for (; i < to; i++) {
            float real = sum[i] + values[i] * re[i] + values[n + i] * im[i];
            sum[second + i] += values[i] * im[i] - values[n + i] * re[i];
            sum[i] = real;
        }
    }

    private void inRuns(Parallel.Stretch kernel) {
        Parallel.forStretches(
                values.length / 2,
                (start, end) -> {
                    for (int from = start; from < end; from += Simd.RUN) {
                        kernel.run(from, Math.min(end, from + Simd.RUN));
                    }
                });
    }
}
