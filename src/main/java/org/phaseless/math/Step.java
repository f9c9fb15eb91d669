package org.phaseless.math;

/** The unit step without a branch, so that the JIT vectorises the loops that use it. */
public final class Step {
    private static final int ONE = Float.floatToRawIntBits(1);

    private Step() {}

    /** Returns 1 for a positive value, and otherwise 0. */
    public static float of(float value) {
        int bits = Float.floatToRawIntBits(value);
        return Float.intBitsToFloat(((-bits & ~bits) >> 31) & ONE);
    }
}
