package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.PackedMatrix.PANEL;
import static org.phaseless.math.PackedMatrix.VECTORS;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * The register kernel of {@link Gemm}: four rows by a panel.
 *
 * @param in a short tile repeats its last row
 */
record Tile(PackedMatrix matrix, float[][] in, float[][] out) {
    static final int ROWS = 4;

    static Tile of(PackedMatrix matrix, float[][] in, float[][] out, int first, int end) {
        Tile tile = new Tile(matrix, new float[ROWS][], new float[ROWS][]);
        for (int row = 0; row < ROWS; row++) {
            tile.in[row] = in[Math.min(first + row, end - 1)];
            tile.out[row] = out[Math.min(first + row, end - 1)];
        }
        return tile;
    }

    /** The last panel may be wider than what is left of a row. */
    void multiply(int panel) {
        int column = panel * PANEL, width = matrix.columns() - column;
        float[][] sums =
                width < PANEL
                        ? new float[][] {
                            new float[PANEL], new float[PANEL], new float[PANEL], new float[PANEL]
                        }
                        : out;
        int to = width < PANEL ? 0 : column;
        if (VECTORS == 2) {
            twoWide(matrix.panels()[panel], matrix.offsets(), in, matrix.bias(), column, sums, to);
        } else {
            fourWide(matrix.panels()[panel], matrix.offsets(), in, matrix.bias(), column, sums, to);
        }
        for (int row = 0; width < PANEL && row < ROWS; row++) {
            System.arraycopy(sums[row], 0, out[row], column, width);
        }
    }

    /**
     * The JIT keeps a sum in a register even if it is never stored, so each width has its own
     * kernel.
     */
    private static void twoWide(
            float[] weights,
            int[] offsets,
            float[][] in,
            float[] bias,
            int column,
            float[][] out,
            int to) {
        float[] p = in[0], q = in[1], r = in[2], s = in[3];
        FloatVector a0 = fromArray(SPECIES, bias, column),
                a1 = fromArray(SPECIES, bias, column + LANES);
        FloatVector b0 = a0, b1 = a1;
        FloatVector c0 = a0, c1 = a1;
        FloatVector d0 = a0, d1 = a1;
        for (int k = 0; k < offsets.length; k++) {
            int at = offsets[k];
            FloatVector w0 = fromArray(SPECIES, weights, at);
            FloatVector w1 = fromArray(SPECIES, weights, at + LANES);
            FloatVector a = broadcast(SPECIES, p[k]);
            a0 = Simd.FUSED ? a.fma(w0, a0) : a.mul(w0).add(a0);
            a1 = Simd.FUSED ? a.fma(w1, a1) : a.mul(w1).add(a1);
            FloatVector b = broadcast(SPECIES, q[k]);
            b0 = Simd.FUSED ? b.fma(w0, b0) : b.mul(w0).add(b0);
            b1 = Simd.FUSED ? b.fma(w1, b1) : b.mul(w1).add(b1);
            FloatVector c = broadcast(SPECIES, r[k]);
            c0 = Simd.FUSED ? c.fma(w0, c0) : c.mul(w0).add(c0);
            c1 = Simd.FUSED ? c.fma(w1, c1) : c.mul(w1).add(c1);
            FloatVector d = broadcast(SPECIES, s[k]);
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
    private static void fourWide(
            float[] weights,
            int[] offsets,
            float[][] in,
            float[] bias,
            int column,
            float[][] out,
            int to) {
        float[] p = in[0], q = in[1], r = in[2], s = in[3];
        FloatVector a0 = fromArray(SPECIES, bias, column),
                a1 = fromArray(SPECIES, bias, column + LANES),
                a2 = fromArray(SPECIES, bias, column + 2 * LANES),
                a3 = fromArray(SPECIES, bias, column + 3 * LANES);
        FloatVector b0 = a0, b1 = a1, b2 = a2, b3 = a3;
        FloatVector c0 = a0, c1 = a1, c2 = a2, c3 = a3;
        FloatVector d0 = a0, d1 = a1, d2 = a2, d3 = a3;
        for (int k = 0; k < offsets.length; k++) {
            int at = offsets[k];
            FloatVector w0 = fromArray(SPECIES, weights, at);
            FloatVector w1 = fromArray(SPECIES, weights, at + LANES);
            FloatVector w2 = fromArray(SPECIES, weights, at + 2 * LANES);
            FloatVector w3 = fromArray(SPECIES, weights, at + 3 * LANES);
            FloatVector a = broadcast(SPECIES, p[k]);
            a0 = a.fma(w0, a0);
            a1 = a.fma(w1, a1);
            a2 = a.fma(w2, a2);
            a3 = a.fma(w3, a3);
            FloatVector b = broadcast(SPECIES, q[k]);
            b0 = b.fma(w0, b0);
            b1 = b.fma(w1, b1);
            b2 = b.fma(w2, b2);
            b3 = b.fma(w3, b3);
            FloatVector c = broadcast(SPECIES, r[k]);
            c0 = c.fma(w0, c0);
            c1 = c.fma(w1, c1);
            c2 = c.fma(w2, c2);
            c3 = c.fma(w3, c3);
            FloatVector d = broadcast(SPECIES, s[k]);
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
