package org.phaseless.math;

import java.util.ArrayList;
import java.util.List;

/**
 * Products of many rows with one {@link PackedMatrix}. Rows go four to a {@link Tile}, which skips
 * the inputs that are zero in all four: about half of them after a ReLU. Terms are always added in
 * the same order, so a row's result does not depend on its neighbours. Threads may share an
 * instance.
 */
public final class Gemm {
    /** Rows that share a panel while it is in cache. Callers do best with multiples of this. */
    public static final int GROUP = 48;

    /** Rows with a smaller share of inputs that are not zero go one by one. */
    private static final double SPARSE = 0.25;

    /** In multiplications. */
    private static final int WORTH_A_THREAD = 2_000_000;

    private final PackedMatrix matrix;

    @SuppressWarnings("ThreadLocalUsage") // Scratch that is sized for this matrix.
    private final ThreadLocal<List<Tile>> scratch = ThreadLocal.withInitial(ArrayList::new);

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<List<SparseRow>> sparse = ThreadLocal.withInitial(ArrayList::new);

    public Gemm(PackedMatrix matrix) {
        this.matrix = matrix;
    }

    /** Sets out[i] = in[i] W + b for the first count rows. */
    public void multiply(float[][] in, float[][] out, int count) {
        for (int first = 0; first < count; first += GROUP) {
            int rows = Math.min(GROUP, count - first);
            if (!rowByRow(in, out, first, rows)) {
                inTiles(in, out, first, rows);
            }
        }
    }

    /**
     * Returns false, with nothing done, unless the rows are few or mostly zero. A row alone is half
     * as fast for each term.
     */
    private boolean rowByRow(float[][] in, float[][] out, int first, int count) {
        if (!Simd.FUSED || matrix.panels().length < 2 * SparseRow.PANELS) {
            return false;
        }
        List<SparseRow> rows = sparse.get();
        for (int i = 0; i < count; i++) {
            if (i == rows.size()) {
                rows.add(new SparseRow(matrix));
            }
            if (rows.get(i).load(in[first + i]) > SPARSE * matrix.rows() && i == 0 && count > 2) {
                return false;
            }
        }
        share(
                count,
                Math.ceilDiv(matrix.panels().length, SparseRow.PANELS),
                (from, to) -> {
                    float[] sums = new float[SparseRow.PANELS * PackedMatrix.PANEL];
                    for (int run = from; run < to; run++) {
                        for (int i = 0; i < count; i++) {
                            rows.get(i).multiply(run * SparseRow.PANELS, sums, out[first + i]);
                        }
                    }
                });
        return true;
    }

    private void inTiles(float[][] in, float[][] out, int first, int rows) {
        List<Tile> tiles = scratch.get();
        int used = Math.ceilDiv(rows, Tile.ROWS);
        while (tiles.size() < used) {
            tiles.add(new Tile(matrix));
        }
        for (int t = 0; t < used; t++) {
            int offset = t * Tile.ROWS;
            tiles.get(t).load(in, out, first + offset, Math.min(Tile.ROWS, rows - offset));
        }
        share(
                rows,
                matrix.panels().length,
                (from, to) -> {
                    for (int panel = from; panel < to; panel++) {
                        for (int t = 0; t < used; t++) {
                            tiles.get(t).multiply(panel);
                        }
                    }
                });
    }

    /**
     * Cuts the columns, which come in so many parts, into shares that are worth a thread for so
     * many rows.
     */
    private void share(int rows, int parts, Parallel.Stretch work) {
        int shares =
                Math.clamp(
                        (long) rows * matrix.rows() * matrix.columns() / WORTH_A_THREAD, 1, parts);
        Parallel.forEach(
                shares,
                i ->
                        work.run(
                                (int) ((long) parts * i / shares),
                                (int) (parts * (i + 1L) / shares)));
    }
}
