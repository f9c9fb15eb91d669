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

    private final PackedMatrix matrix;

    @SuppressWarnings("ThreadLocalUsage") // Scratch that is sized for this matrix.
    private final ThreadLocal<List<Tile>> scratch = ThreadLocal.withInitial(ArrayList::new);

    public Gemm(PackedMatrix matrix) {
        this.matrix = matrix;
    }

    /** Sets out[i] = in[i] W + b for the first count rows. */
    public void multiply(float[][] in, float[][] out, int count) {
        List<Tile> tiles = scratch.get();
        for (int first = 0; first < count; first += GROUP) {
            int rows = Math.min(GROUP, count - first);
            int used = Math.ceilDiv(rows, Tile.ROWS);
            while (tiles.size() < used) {
                tiles.add(new Tile(matrix));
            }
            for (int t = 0; t < used; t++) {
                int offset = t * Tile.ROWS;
                tiles.get(t).load(in, out, first + offset, Math.min(Tile.ROWS, rows - offset));
            }
            for (int panel = 0; panel < matrix.panels().length; panel++) {
                for (int t = 0; t < used; t++) {
                    tiles.get(t).multiply(panel);
                }
            }
        }
    }
}
