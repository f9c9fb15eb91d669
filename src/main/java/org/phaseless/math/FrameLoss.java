package org.phaseless.math;

/**
 * A loss that is a sum over frames, each a function of its intensity I = |u|^2. Threads may share
 * it.
 */
@FunctionalInterface
public interface FrameLoss {
    /** How many arrays of a frame's size a call gets as scratch. */
    int SCRATCH = 5;

    /**
     * Returns a frame's loss, and replaces I by twice the derivative in it: the factor that takes u
     * to its gradient.
     */
    double apply(int frame, float[] intensity, float[][] scratch);
}
