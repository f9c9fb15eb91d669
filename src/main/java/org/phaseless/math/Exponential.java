package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The exponential function on whole arrays, to a relative 2e-7. */
public final class Exponential {
    /** Arguments are clamped here, which keeps results and their squares clear of subnormals. */
    private static final float LIMIT = 30;

    /** Adding 1.5 * 2^23 rounds a float to an integer, and leaves that in the lowest bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final float LOG2_E = (float) (1 / Math.log(2));
    private static final float LN2_HIGH = 0x1.63p-1f;
    private static final float LN2_LOW = (float) (Math.log(2) - LN2_HIGH);

    private Exponential() {}

    /** Sets out = exp(factor x). The arrays must differ. */
    public static void of(float factor, float[] x, float[] out) {
        if (x.length < Simd.LANES) {
            float[] padded = new float[Simd.LANES];
            of(factor, Arrays.copyOf(x, Simd.LANES), padded);
            Vectors.copy(padded, out);
            return;
        }
        for (int from = 0; from < x.length; from += Simd.RUN) {
            of(factor, x, out, from, Math.min(x.length, from + Simd.RUN));
        }
    }

    private static void of(float factor, float[] x, float[] out, int from, int to) {
        for (int i = from; i < to; i += Simd.LANES) {
            // The last vector overlaps the one before it.
            int at = Math.min(i, x.length - Simd.LANES);
            FloatVector raw = fromArray(SPECIES, x, at).mul(factor);
            IntVector bits = raw.reinterpretAsInts();
            FloatVector clamped =
                    Simd.FUSED
                            ? raw.blend(-LIMIT, raw.lt(-LIMIT))
                                    .blend(LIMIT, raw.compare(VectorOperators.GT, LIMIT))
                            : bits.and(Integer.MAX_VALUE)
                                    .min(Float.floatToRawIntBits(LIMIT))
                                    .or(bits.and(Integer.MIN_VALUE))
                                    .reinterpretAsFloats();
            FloatVector rounded = clamped.mul(LOG2_E).add(ROUNDER);
            FloatVector whole = rounded.sub(ROUNDER);
            FloatVector rest = clamped.sub(whole.mul(LN2_HIGH)).sub(whole.mul(LN2_LOW));
            FloatVector series = rest.mul(1 / 720f).add(1 / 120f);
            series = series.mul(rest).add(1 / 24f);
            series = series.mul(rest).add(1 / 6f);
            series = series.mul(rest).add(0.5f);
            series = series.mul(rest).add(1);
            series = series.mul(rest).add(1);
            IntVector exponent = rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23);
            series.reinterpretAsInts().add(exponent).reinterpretAsFloats().intoArray(out, at);
        }
    }
}
