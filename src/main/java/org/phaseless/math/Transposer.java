package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** Transposes squares of one vector's width, by log2(LANES) perfect shuffles of their rows. */
final class Transposer {
    private static final int HALF = LANES / 2;
    private static final VectorShuffle<Float> LOW = VectorShuffle.fromOp(Simd.SPECIES, i -> i / 2);
    private static final VectorShuffle<Float> HIGH =
            VectorShuffle.fromOp(Simd.SPECIES, i -> HALF + i / 2);
    private static final VectorMask<Float> ODD = VectorMask.fromLong(Simd.SPECIES, 0xAAAA_AAAAL);

    private final float[][] squares = new float[2][LANES * LANES];

    /** Copies a block of rows x columns, at most a square, so that its rows become columns. */
    void copy(
            float[] in,
            int from,
            int inStride,
            float[] out,
            int to,
            int outStride,
            int rows,
            int columns) {
        if (rows < LANES || columns < LANES) {
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    out[to + column * outStride + row] = in[from + row * inStride + column];
                }
            }
            return;
        }
        shuffle(in, from, inStride, squares[0], 0, LANES);
        int current = 0;
        for (int width = 4; width < LANES; width *= 2, current = 1 - current) {
            shuffle(squares[current], 0, LANES, squares[1 - current], 0, LANES);
        }
        shuffle(squares[current], 0, LANES, out, to, outStride);
    }

    private static void shuffle(
            float[] in, int from, int inStride, float[] out, int to, int outStride) {
        for (int row = 0; row < HALF; row++) {
            FloatVector a = fromArray(SPECIES, in, from + row * inStride);
            FloatVector b = fromArray(SPECIES, in, from + (row + HALF) * inStride);
            a.rearrange(LOW).blend(b.rearrange(LOW), ODD).intoArray(out, to + 2 * row * outStride);
            a.rearrange(HIGH)
                    .blend(b.rearrange(HIGH), ODD)
                    .intoArray(out, to + (2 * row + 1) * outStride);
        }
    }
}
