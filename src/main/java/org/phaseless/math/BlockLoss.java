package org.phaseless.math;

/** A loss that is a sum over measurements, taken one block of the field at a time. */
@FunctionalInterface
public interface BlockLoss {
    /**
     * Returns the loss of count measurements from first on, and replaces their field u by the
     * gradient in it. The arrays hold the block from index 0, and are padded to whole vectors.
     */
    double apply(int first, int count, float[] re, float[] im);
}
