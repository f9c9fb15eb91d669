package org.phaseless.joint;

/**
 * A part of what a descent moves, in whitened coordinates w: they start at zero, and the loss has a
 * curvature of about 1 along each. The curvature is measured, as the mean square of the gradients
 * that random residuals give.
 */
interface Coordinates {
    int size();

    /** Takes in the gradient of one probe. */
    void observe();

    /** Fixes the scales, after so many probes, for residuals of this variance. */
    void whiten(int probes, double variance);

    /** Moves to the coordinates that start at an index. */
    void move(float[] w, int from);

    /**
     * Writes the gradient in the coordinates after a sweep, and returns what its prior adds to the
     * loss.
     */
    double gradient(float[] out, int from);
}
