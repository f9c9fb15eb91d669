package org.phaseless.instrument;

import java.util.List;
import java.util.Optional;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;

/**
 * A linear map from an object x to a field u, of which only |u| is measured. It works block by
 * block (a run of matrix rows, a mask), and {@link Sweep} does the rest. Threads may share an
 * instrument.
 */
public interface Instrument {
    /** The map of one block, with the scratch that one thread needs for it. */
    interface Blocks {
        /** Writes the block's field from index 0. The imaginary part of a real field is zero. */
        void forward(int block, float[] x, float[] re, float[] im);

        /** Adds the adjoint of the block's field to the sum, and may overwrite the field. */
        void adjoint(int block, float[] re, float[] im, float[] sum);
    }

    /** The object's axes, with the calibration that the instrument knows. */
    List<Axis> objectAxes();

    /** The axes of one image's measurements. The first counts the frames. */
    List<Axis> measurementAxes();

    boolean hasComplexObject();

    boolean hasComplexField();

    /** Measurements in each block; the last block may have fewer. */
    int blockSize();

    Blocks newBlocks();

    /** The diagonal of A* W A for the given weights W: how much light each pixel contributes. */
    float[] exposure(float[] weights);

    /** The field of one object, real or complex, in a new array. */
    default float[] field(float[] x) {
        return new Sweep(this).forward(x, new float[fieldLength()]);
    }

    /** The moduli of that field. */
    default float[] amplitudes(float[] x) {
        return new Sweep(this).amplitudes(x);
    }

    /** The map on several candidates at once, for one thread. */
    default BatchMap newBatchMap() {
        return new Sweep(this);
    }

    /**
     * Whether it mixes the pixels as a random matrix does, so that only the right object predicts
     * held-out measurements.
     */
    default boolean mixes() {
        return true;
    }

    /** A sentence, if the object looks like the result of a slip that no measurement can show. */
    default Optional<String> suspicion(float[] x) {
        return Optional.empty();
    }

    /** The floats that its operator takes, copies included. */
    default double storedValues() {
        return 0;
    }

    default int pixels() {
        return NdArray.size(Axis.shape(objectAxes()));
    }

    default int measurements() {
        return NdArray.size(Axis.shape(measurementAxes()));
    }

    /** The floats in an object's vector. */
    default int objectLength() {
        return hasComplexObject() ? 2 * pixels() : pixels();
    }

    /** The floats in a field's vector. */
    default int fieldLength() {
        return hasComplexField() ? 2 * measurements() : measurements();
    }
}
