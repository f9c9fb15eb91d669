package org.phaseless.instrument;

/** An instrument's map on each row of a batch. */
public interface BatchMap {
    /** Sets u = A x. */
    void forward(float[][] x, float[][] u);

    /** Sets x = A* u, or its real part for a real object. */
    void adjoint(float[][] u, float[][] x);
}
