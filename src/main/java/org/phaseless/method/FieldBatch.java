package org.phaseless.method;

import org.phaseless.instrument.BatchMap;
import org.phaseless.instrument.Instrument;
import org.phaseless.math.Vectors;

/** The fields of a batch of real candidates, and the way back from a loss on their amplitudes. */
final class FieldBatch {
    /** Writes, for one row's amplitudes t, a derivative in t divided by t. */
    @FunctionalInterface
    interface Pull {
        void of(int row, float[] amplitudes, float[] pull);
    }

    private final BatchMap map;
    private final float[][] fields;
    private final float[][] amplitudes;
    private final float[] pull;

    FieldBatch(Instrument instrument, int rows) {
        map = instrument.newBatchMap();
        fields = new float[rows][instrument.fieldLength()];
        amplitudes = new float[rows][instrument.measurements()];
        pull = new float[instrument.measurements()];
    }

    /** Returns |A x| for each row, in arrays that the next call overwrites. */
    float[][] amplitudes(float[][] x) {
        map.forward(x, fields);
        for (int row = 0; row < fields.length; row++) {
            Vectors.moduli(fields[row], amplitudes[row]);
        }
        return amplitudes;
    }

    /** Writes A* (pull A x) for each row: the derivative in x. */
    void derivative(float[][] x, Pull source, float[][] result) {
        amplitudes(x);
        for (int row = 0; row < fields.length; row++) {
            source.of(row, amplitudes[row], pull);
            Vectors.weigh(fields[row], pull);
        }
        map.adjoint(fields, result);
    }
}
