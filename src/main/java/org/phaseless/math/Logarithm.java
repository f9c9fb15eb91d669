package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The natural logarithm of whole arrays, to 2e-7. */
public final class Logarithm {
    /** Smaller arguments count as this. */
    private static final float LEAST = 1e-12f;

    private static final int ROOT_OF_HALF = Float.floatToIntBits((float) Math.sqrt(0.5));

    /** The bits of 1.5 * 2^23, to which a small integer's can be added to make it a float. */
    private static final int ROUNDER = Float.floatToIntBits(0x1.8p23f);

    private Logarithm() {}

    /** Sets out = log x. The arrays must differ. */
    public static void of(float[] x, float[] out) {
        for (int i = 0; x.length < LANES && i < x.length; i++) {
            out[i] = (float) Math.log(Math.max(x[i], LEAST));
        }
        for (int from = 0; x.length >= LANES && from < x.length; from += Simd.RUN) {
            of(x, out, from, Math.min(x.length, from + Simd.RUN));
        }
    }

    private static void of(float[] x, float[] out, int from, int to) {
        for (int i = from; i < to; i += LANES) {
            int at = Math.min(i, x.length - LANES);
            IntVector bits =
                    fromArray(SPECIES, x, at)
                            .reinterpretAsInts()
                            .max(Float.floatToRawIntBits(LEAST));
            IntVector exponent = bits.sub(ROOT_OF_HALF).lanewise(VectorOperators.ASHR, 23);
            FloatVector mantissa =
                    bits.sub(exponent.lanewise(VectorOperators.LSHL, 23)).reinterpretAsFloats();
            // log m = 2 atanh((m - 1) / (m + 1))
            FloatVector ratio = mantissa.sub(1).div(mantissa.add(1));
            FloatVector square = ratio.mul(ratio);
            FloatVector series =
                    square.mul(2 / 7f).add(2 / 5f).mul(square).add(2 / 3f).mul(square).add(2);
            exponent.add(ROUNDER)
                    .reinterpretAsFloats()
                    .sub(0x1.8p23f)
                    .mul((float) Math.log(2))
                    .add(series.mul(ratio))
                    .intoArray(out, at);
        }
    }
}
