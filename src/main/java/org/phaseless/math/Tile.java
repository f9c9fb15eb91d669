package org.phaseless.math;

import jdk.incubator.vector.FloatVector;

import static org.phaseless.math.PackedMatrix.PANEL;
import static org.phaseless.math.PackedMatrix.VECTORS;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.all;
import static org.phaseless.math.Simd.fma;

/** The register kernel of {@link Gemm}: up to four rows, without their common zeros, by a panel. */
final class Tile {
    static final int ROWS = 4;

    private final PackedMatrix matrix;

    /** Where each kept input's weights start in a panel. */
    private final int[] offsets;

    /** The kept inputs, the four rows interleaved. */
    private final float[] values;

    private final float[] sums = new float[ROWS * PANEL];
    private int kept;
    private int rows;

    Tile(PackedMatrix matrix) {
        this.matrix = matrix;
        offsets = new int[matrix.rows()];
        values = new float[ROWS * matrix.rows()];
    }

    void load(float[][] in, int first, int count) {
        rows = count;
        int last = first + count - 1;
        float[] a = in[first];
        float[] b = in[Math.min(first + 1, last)];
        float[] c = in[Math.min(first + 2, last)];
        float[] d = in[last];
        int next = 0;
        for (int k = 0; k < offsets.length; k++) {
            float ak = a[k];
            float bk = b[k];
            float ck = c[k];
            float dk = d[k];
            offsets[next] = k * PANEL;
            values[ROWS * next] = ak;
            values[ROWS * next + 1] = bk;
            values[ROWS * next + 2] = ck;
            values[ROWS * next + 3] = dk;
            // Counts without a branch, which would be mispredicted half of the time.
            float size = Math.abs(ak) + Math.abs(bk) + Math.abs(ck) + Math.abs(dk);
            next += -Float.floatToRawIntBits(size) >>> 31;
        }
        kept = next;
    }

    void multiply(int panel, float[][] out, int first) {
        int column = panel * PANEL;
        for (int row = 0; row < rows; row++) {
            System.arraycopy(matrix.bias(), column, sums, row * PANEL, PANEL);
        }
        if (rows == 1) {
            oneRow(matrix.panels()[panel]);
        } else {
            fourRows(matrix.panels()[panel]);
        }
        int width = Math.min(PANEL, matrix.columns() - column);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(sums, row * PANEL, out[first + row], column, width);
        }
    }

    private void oneRow(float[] weights) {
        FloatVector s0 = sum(0, 0), s1 = sum(0, 1), s2 = sum(0, 2), s3 = sum(0, 3);
        for (int i = 0; i < kept; i++) {
            int at = offsets[i];
            FloatVector x = all(values[ROWS * i]);
            s0 = fma(x, Simd.load(weights, at), s0);
            s1 = fma(x, Simd.load(weights, at + LANES), s1);
            if (VECTORS > 2) {
                s2 = fma(x, Simd.load(weights, at + 2 * LANES), s2);
            }
            if (VECTORS > 3) {
                s3 = fma(x, Simd.load(weights, at + 3 * LANES), s3);
            }
        }
        store(0, s0, s1, s2, s3);
    }

    private void fourRows(float[] weights) {
        FloatVector a0 = sum(0, 0), a1 = sum(0, 1), a2 = sum(0, 2), a3 = sum(0, 3);
        FloatVector b0 = sum(1, 0), b1 = sum(1, 1), b2 = sum(1, 2), b3 = sum(1, 3);
        FloatVector c0 = sum(2, 0), c1 = sum(2, 1), c2 = sum(2, 2), c3 = sum(2, 3);
        FloatVector d0 = sum(3, 0), d1 = sum(3, 1), d2 = sum(3, 2), d3 = sum(3, 3);
        for (int i = 0; i < kept; i++) {
            int at = offsets[i];
            FloatVector w0 = Simd.load(weights, at);
            FloatVector w1 = Simd.load(weights, at + LANES);
            FloatVector w2 = VECTORS > 2 ? Simd.load(weights, at + 2 * LANES) : w0;
            FloatVector w3 = VECTORS > 3 ? Simd.load(weights, at + 3 * LANES) : w0;
            FloatVector a = all(values[ROWS * i]);
            a0 = fma(a, w0, a0);
            a1 = fma(a, w1, a1);
            a2 = fma(a, w2, a2);
            a3 = fma(a, w3, a3);
            FloatVector b = all(values[ROWS * i + 1]);
            b0 = fma(b, w0, b0);
            b1 = fma(b, w1, b1);
            b2 = fma(b, w2, b2);
            b3 = fma(b, w3, b3);
            FloatVector c = all(values[ROWS * i + 2]);
            c0 = fma(c, w0, c0);
            c1 = fma(c, w1, c1);
            c2 = fma(c, w2, c2);
            c3 = fma(c, w3, c3);
            FloatVector d = all(values[ROWS * i + 3]);
            d0 = fma(d, w0, d0);
            d1 = fma(d, w1, d1);
            d2 = fma(d, w2, d2);
            d3 = fma(d, w3, d3);
        }
        store(0, a0, a1, a2, a3);
        store(1, b0, b1, b2, b3);
        store(2, c0, c1, c2, c3);
        store(3, d0, d1, d2, d3);
    }

    /** Sums beyond the panel's width are never stored, so the JIT drops all work on them. */
    private FloatVector sum(int row, int vector) {
        return Simd.load(sums, row * PANEL + vector % VECTORS * LANES);
    }

    private void store(int row, FloatVector v0, FloatVector v1, FloatVector v2, FloatVector v3) {
        v0.intoArray(sums, row * PANEL);
        v1.intoArray(sums, row * PANEL + LANES);
        if (VECTORS > 2) {
            v2.intoArray(sums, row * PANEL + 2 * LANES);
        }
        if (VECTORS > 3) {
            v3.intoArray(sums, row * PANEL + 3 * LANES);
        }
    }
}
