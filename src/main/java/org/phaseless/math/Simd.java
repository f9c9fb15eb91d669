package org.phaseless.math;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector width, and the operations that the Vector API offers only in forms whose rounding
 * changes when the JIT compiles them, or that are very slow on some processors.
 */
public final class Simd {
    public static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    public static final int LANES = SPECIES.length();

    private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

    /** Whether the processor has 32 vector registers, and not 16. */
    static final boolean MANY_REGISTERS = ARM || LANES >= 16;

    /** Before AVX2, x86 has no fused multiply-add, and Java's stand-in uses BigDecimal. */
    private static final boolean FUSED = ARM || LANES >= 8;

    private static final VectorShuffle<Float> ACROSS_8 = across(8);
    private static final VectorShuffle<Float> ACROSS_4 = across(4);
    private static final VectorShuffle<Float> ACROSS_2 = across(2);
    private static final VectorShuffle<Float> ACROSS_1 = across(1);

    private Simd() {}

    private static VectorShuffle<Float> across(int distance) {
        return VectorShuffle.fromOp(SPECIES, lane -> (lane ^ distance) % LANES);
    }

    public static FloatVector load(float[] values, int offset) {
        return FloatVector.fromArray(SPECIES, values, offset);
    }

    public static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    /** Returns a b + c. */
    public static FloatVector fma(FloatVector a, FloatVector b, FloatVector c) {
        return FUSED ? a.fma(b, c) : a.mul(b).add(c);
    }

    /** The sum of the lanes, in a fixed order. */
    public static float sum(FloatVector values) {
        FloatVector eight = LANES > 8 ? values.add(values.rearrange(ACROSS_8)) : values;
        FloatVector four = LANES > 4 ? eight.add(eight.rearrange(ACROSS_4)) : eight;
        FloatVector two = LANES > 2 ? four.add(four.rearrange(ACROSS_2)) : four;
        return two.add(two.rearrange(ACROSS_1)).lane(0);
    }
}
