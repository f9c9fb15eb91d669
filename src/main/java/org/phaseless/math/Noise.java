package org.phaseless.math;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Random vectors. */
public final class Noise {
    private Noise() {}

    /** Fills a vector with independent draws from N(0, 1). */
    public static float[] gaussian(float[] values, RandomGenerator random) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    /**
     * The same for a new vector. Idle threads share a long one, whose stretches have generators of
     * their own.
     */
    public static float[] white(int length, RandomGenerator random) {
        if (length <= Parallel.STRETCH) {
            return gaussian(new float[length], random);
        }
        float[] values = new float[length];
        long[] seeds = random.longs(Math.ceilDiv(length, Parallel.STRETCH)).toArray();
        Parallel.forStretches(
                length,
                (from, to) ->
                        System.arraycopy(
                                white(
                                        to - from,
                                        new SplittableRandom(seeds[from / Parallel.STRETCH])),
                                0,
                                values,
                                from,
                                to - from));
        return values;
    }
}
