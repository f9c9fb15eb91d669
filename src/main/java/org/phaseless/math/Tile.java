package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.PackedMatrix.PANEL;
import static org.phaseless.math.PackedMatrix.VECTORS;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/** The register kernel of {@link Gemm}: up to four rows, without their common zeros, by a panel. */
final class Tile {
    static final int ROWS = 4;

    private final PackedMatrix matrix;

    private final float[][] results = new float[ROWS][];

    /** Takes the last panel, which may be wider than what is left of a row. */
    private final float[][] edge = new float[ROWS][PANEL];

    private final float[] sizes;

    /** For each input that is not zero in all rows: where its weights start in a panel. */
    private final int[] offsets;

    /** Those inputs, with the rows interleaved. A short tile repeats its last row. */
    private final float[] values;

    private int kept;
    private int rows;

    Tile(PackedMatrix matrix) {
        this.matrix = matrix;
        sizes = new float[matrix.rows()];
        offsets = new int[matrix.rows()];
        values = new float[ROWS * matrix.rows()];
    }

    void load(float[][] allIn, float[][] allOut, int first, int count) {
        rows = count;
        for (int row = 0; row < ROWS; row++) {

            results[row] = allOut[first + Math.min(row, count - 1)];
        }
        int last = first + count - 1;
        float[] a = allIn[first], b = allIn[Math.min(first + 1, last)];
        float[] c = allIn[Math.min(first + 2, last)], d = allIn[last];
        for (int k = 0; k < sizes.length; k++) {
            sizes[k] = Math.abs(a[k]) + Math.abs(b[k]) + Math.abs(c[k]) + Math.abs(d[k]);
        }
        int next = 0;
        for (int k = 0; k < sizes.length; k++) {
            offsets[next] = k;
            // Counts without a branch, which would be mispredicted half of the time.
            next += -Float.floatToRawIntBits(sizes[k]) >>> 31;
        }
        kept = next;
        for (int i = 0; i < next; i++) {
            int k = offsets[i];
            values[ROWS * i] = a[k];
            values[ROWS * i + 1] = b[k];
            values[ROWS * i + 2] = c[k];
            values[ROWS * i + 3] = d[k];
            offsets[i] = Simd.START + k * PANEL;
        }
    }

    void multiply(int panel) {
        int column = panel * PANEL;
        int width = matrix.columns() - column;
        float[][] out = width < PANEL ? edge : results;
        int to = width < PANEL ? 0 : column;
        if (VECTORS == 2) {
            twoWide(matrix.panels()[panel], matrix.bias(), column, out, to);
        } else {
            fourWide(matrix.panels()[panel], matrix.bias(), column, out, to);
        }
        for (int row = 0; width < PANEL && row < rows; row++) {
            System.arraycopy(edge[row], 0, results[row], column, width);
        }
    }

    /**
     * The JIT keeps a sum in a register even if it is never stored, so each width has its own
     * kernel.
     */
    private void twoWide(float[] weights, float[] bias, int column, float[][] out, int to) {
        FloatVector a0 = fromArray(SPECIES, bias, column),
                a1 = fromArray(SPECIES, bias, column + LANES);
        FloatVector b0 = a0, b1 = a1;
        FloatVector c0 = a0, c1 = a1;
        FloatVector d0 = a0, d1 = a1;
        for (int i = 0; i < kept; i++) {
            int at = offsets[i];
            FloatVector w0 = fromArray(SPECIES, weights, at);
            FloatVector w1 = fromArray(SPECIES, weights, at + LANES);
            FloatVector a = broadcast(SPECIES, values[ROWS * i]);
            a0 = Simd.FUSED ? a.fma(w0, a0) : a.mul(w0).add(a0);
            a1 = Simd.FUSED ? a.fma(w1, a1) : a.mul(w1).add(a1);
            FloatVector b = broadcast(SPECIES, values[ROWS * i + 1]);
            b0 = Simd.FUSED ? b.fma(w0, b0) : b.mul(w0).add(b0);
            b1 = Simd.FUSED ? b.fma(w1, b1) : b.mul(w1).add(b1);
            FloatVector c = broadcast(SPECIES, values[ROWS * i + 2]);
            c0 = Simd.FUSED ? c.fma(w0, c0) : c.mul(w0).add(c0);
            c1 = Simd.FUSED ? c.fma(w1, c1) : c.mul(w1).add(c1);
            FloatVector d = broadcast(SPECIES, values[ROWS * i + 3]);
            d0 = Simd.FUSED ? d.fma(w0, d0) : d.mul(w0).add(d0);
            d1 = Simd.FUSED ? d.fma(w1, d1) : d.mul(w1).add(d1);
        }
        a0.intoArray(out[0], to);
        b0.intoArray(out[1], to);
        c0.intoArray(out[2], to);
        d0.intoArray(out[3], to);
        a1.intoArray(out[0], to + LANES);
        b1.intoArray(out[1], to + LANES);
        c1.intoArray(out[2], to + LANES);
        d1.intoArray(out[3], to + LANES);
    }

    /** For processors with 32 registers. */
    private void fourWide(float[] weights, float[] bias, int column, float[][] out, int to) {
        FloatVector a0 = fromArray(SPECIES, bias, column),
                a1 = fromArray(SPECIES, bias, column + LANES),
                a2 = fromArray(SPECIES, bias, column + 2 * LANES),
                a3 = fromArray(SPECIES, bias, column + 3 * LANES);
        FloatVector b0 = a0, b1 = a1, b2 = a2, b3 = a3;
        FloatVector c0 = a0, c1 = a1, c2 = a2, c3 = a3;
        FloatVector d0 = a0, d1 = a1, d2 = a2, d3 = a3;
        for (int i = 0; i < kept; i++) {
            int at = offsets[i];
            FloatVector w0 = fromArray(SPECIES, weights, at);
            FloatVector w1 = fromArray(SPECIES, weights, at + LANES);
            FloatVector w2 = fromArray(SPECIES, weights, at + 2 * LANES);
            FloatVector w3 = fromArray(SPECIES, weights, at + 3 * LANES);
            FloatVector a = broadcast(SPECIES, values[ROWS * i]);
            a0 = a.fma(w0, a0);
            a1 = a.fma(w1, a1);
            a2 = a.fma(w2, a2);
            a3 = a.fma(w3, a3);
            FloatVector b = broadcast(SPECIES, values[ROWS * i + 1]);
            b0 = b.fma(w0, b0);
            b1 = b.fma(w1, b1);
            b2 = b.fma(w2, b2);
            b3 = b.fma(w3, b3);
            FloatVector c = broadcast(SPECIES, values[ROWS * i + 2]);
            c0 = c.fma(w0, c0);
            c1 = c.fma(w1, c1);
            c2 = c.fma(w2, c2);
            c3 = c.fma(w3, c3);
            FloatVector d = broadcast(SPECIES, values[ROWS * i + 3]);
            d0 = d.fma(w0, d0);
            d1 = d.fma(w1, d1);
            d2 = d.fma(w2, d2);
            d3 = d.fma(w3, d3);
        }
        a0.intoArray(out[0], to);
        b0.intoArray(out[1], to);
        c0.intoArray(out[2], to);
        d0.intoArray(out[3], to);
        a1.intoArray(out[0], to + LANES);
        b1.intoArray(out[1], to + LANES);
        c1.intoArray(out[2], to + LANES);
        d1.intoArray(out[3], to + LANES);
        a2.intoArray(out[0], to + 2 * LANES);
        b2.intoArray(out[1], to + 2 * LANES);
        c2.intoArray(out[2], to + 2 * LANES);
        d2.intoArray(out[3], to + 2 * LANES);
        a3.intoArray(out[0], to + 3 * LANES);
        b3.intoArray(out[1], to + 3 * LANES);
        c3.intoArray(out[2], to + 3 * LANES);
        d3.intoArray(out[3], to + 3 * LANES);
    }
}
