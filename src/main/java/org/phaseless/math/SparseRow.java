package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.PackedMatrix.PANEL;
import static org.phaseless.math.PackedMatrix.VECTORS;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/** The kernel of {@link Gemm} for one row without its zeros, by eight vectors of columns. */
final class SparseRow {
    /** The panels that hold those. */
    static final int PANELS = 8 / VECTORS;

    private final PackedMatrix matrix;
    private final int[] offsets;
    private final float[] values;

    private int kept;

    SparseRow(PackedMatrix matrix) {
        this.matrix = matrix;
        offsets = new int[matrix.rows()];
        values = new float[matrix.rows()];
    }

    /** Returns how many of its inputs are not zero. */
    int load(float[] row) {
        int next = 0;
        for (int k = 0; k < offsets.length; k++) {
            offsets[next] = Simd.START + k * PANEL;
            values[next] = row[k];
            next += -(Float.floatToRawIntBits(row[k]) & Integer.MAX_VALUE) >>> 31;
        }
        kept = next;
        return next;
    }

    /**
     * Takes the panels from this one on. Past the last, it repeats that and drops the sums, which
     * are scratch of their width.
     */
    void multiply(int panel, float[] sums, float[] out) {
        float[][] panels = matrix.panels();
        int last = panels.length - 1,
                column = panel * PANEL,
                width = Math.min(sums.length, matrix.columns() - column);
        System.arraycopy(matrix.bias(), column, sums, 0, width);
        accumulate(
                sums,
                panels[panel],
                panels[Math.min(last, panel + 2 / VECTORS)],
                panels[Math.min(last, panel + 4 / VECTORS)],
                panels[Math.min(last, panel + 6 / VECTORS)]);
        System.arraycopy(sums, 0, out, column, width);
    }

    /**
     * Each of the four panels gives two vectors. Wide panels come twice, and give their later two
     * the second time.
     */
    private void accumulate(float[] sums, float[] p, float[] q, float[] r, float[] s) {
        int later = 2 % VECTORS * LANES;
        FloatVector a = fromArray(SPECIES, sums, 0),
                b = fromArray(SPECIES, sums, LANES),
                c = fromArray(SPECIES, sums, 2 * LANES),
                d = fromArray(SPECIES, sums, 3 * LANES),
                e = fromArray(SPECIES, sums, 4 * LANES),
                f = fromArray(SPECIES, sums, 5 * LANES),
                g = fromArray(SPECIES, sums, 6 * LANES),
                h = fromArray(SPECIES, sums, 7 * LANES);
        for (int i = 0; i < kept; i++) {
            int at = offsets[i];
            FloatVector v = broadcast(SPECIES, values[i]);
            a = v.fma(fromArray(SPECIES, p, at), a);
            b = v.fma(fromArray(SPECIES, p, at + LANES), b);
            c = v.fma(fromArray(SPECIES, q, at + later), c);
            d = v.fma(fromArray(SPECIES, q, at + later + LANES), d);
            e = v.fma(fromArray(SPECIES, r, at), e);
            f = v.fma(fromArray(SPECIES, r, at + LANES), f);
            g = v.fma(fromArray(SPECIES, s, at + later), g);
            h = v.fma(fromArray(SPECIES, s, at + later + LANES), h);
        }
        a.intoArray(sums, 0);
        b.intoArray(sums, LANES);
        c.intoArray(sums, 2 * LANES);
        d.intoArray(sums, 3 * LANES);
        e.intoArray(sums, 4 * LANES);
        f.intoArray(sums, 5 * LANES);
        g.intoArray(sums, 6 * LANES);
        h.intoArray(sums, 7 * LANES);
    }
}
