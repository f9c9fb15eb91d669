package org.phaseless.math;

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

    /**
     * Sets out = exp(factor x). It is plain loops, which are quick even before the JIT vectorises
     * them.
     */
    public static void of(float factor, float[] x, float[] out) {
        for (int i = 0; i < x.length; i++) {
            out[i] = Math.max(-LIMIT, Math.min(factor * x[i], LIMIT));
        }
        for (int i = 0; i < x.length; i++) {
            float rounded = out[i] * LOG2_E + ROUNDER;
            float whole = rounded - ROUNDER;
            float r = out[i] - whole * LN2_HIGH - whole * LN2_LOW;
            float series =
                    1
                            + r
                                    * (1
                                            + r
                                                    * (0.5f
                                                            + r
                                                                    * (1 / 6f
                                                                            + r
                                                                                    * (1 / 24f
                                                                                            + r
                                                                                                    * (1
                                                                                                                    / 120f
                                                                                                            + r
                                                                                                                    * (1
                                                                                                                            / 720f))))));
            out[i] =
                    Float.intBitsToFloat(
                            Float.floatToRawIntBits(series)
                                    + (Float.floatToRawIntBits(rounded) << 23));
        }
    }
}
