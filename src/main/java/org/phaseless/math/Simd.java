package org.phaseless.math;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The processor's vectors. Kernels call the Vector API directly and pass no vector to a helper of
 * their own, {@link #sum} aside: in a long method the JIT stops inlining helpers, and every vector
 * is then allocated, which is twenty times slower.
 */
public final class Simd {
    public static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    public static final int LANES = SPECIES.length();

    /**
     * Where vectors start in an array to lie on a cache line, with -XX:ObjectAlignmentInBytes=64.
     */
    static final int START = 12;

    /**
     * The most elements for one call of a kernel. The JIT compiles what is called often, and not
     * what is called once for a large image.
     */
    public static final int RUN = 1024;

    private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

    /** Whether the processor has 32 vector registers, and not 16. */
    static final boolean MANY_REGISTERS = ARM || LANES >= 16;

    /**
     * Whether vectors have a fused multiply-add and can be compared. On older x86, Java's stand-ins
     * are a hundred times slower.
     */
    public static final boolean FUSED = ARM || LANES >= 8;

    private static final VectorShuffle<Float> ACROSS_8 = across(8);
    private static final VectorShuffle<Float> ACROSS_4 = across(4);
    private static final VectorShuffle<Float> ACROSS_2 = across(2);
    private static final VectorShuffle<Float> ACROSS_1 = across(1);

    private Simd() {}

    private static VectorShuffle<Float> across(int distance) {
        return VectorShuffle.fromOp(SPECIES, lane -> (lane ^ distance) % LANES);
    }

    /** The sum of the lanes. Unlike reduceLanes, it rounds the same before and after the JIT. */
    public static float sum(FloatVector values) {
        FloatVector eight = LANES > 8 ? values.add(values.rearrange(ACROSS_8)) : values;
        FloatVector four = LANES > 4 ? eight.add(eight.rearrange(ACROSS_4)) : eight;
        FloatVector two = LANES > 2 ? four.add(four.rearrange(ACROSS_2)) : four;
        return two.add(two.rearrange(ACROSS_1)).lane(0);
    }
}
