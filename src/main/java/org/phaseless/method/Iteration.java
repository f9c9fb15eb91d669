package org.phaseless.method;

import java.util.random.RandomGenerator;

/** One step of a method that moves an object in place. */
@FunctionalInterface
interface Iteration {
    /** Makes the iteration for a system and a start. */
    @FunctionalInterface
    interface Factory {
        Iteration begin(Quadratics system, float[] x, RandomGenerator random);
    }

    void step();
}
