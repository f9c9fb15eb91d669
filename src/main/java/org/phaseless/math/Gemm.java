package org.phaseless.math;

/**
 * Products of many rows with one {@link PackedMatrix}, four to a {@link Tile}. Terms are always
 * added in the same order, so a row's result does not depend on its neighbours. Threads may share
 * an instance.
 */
public record Gemm(PackedMatrix matrix) {
    /** Rows that share a panel while it is in cache. Callers do best with multiples of this. */
    public static final int GROUP = 48;

    /** In multiplications. */
    private static final int WORTH_A_THREAD = 2_000_000;

    /** Sets out[i] = in[i] W + b. */
    public void multiply(float[][] in, float[][] out) {
        multiply(in, out, in.length);
    }

    /** The same for the first count rows. */
    public void multiply(float[][] in, float[][] out, int count) {
        for (int first = 0; first < count; first += GROUP) {
            Tile[] tiles = new Tile[Math.ceilDiv(Math.min(GROUP, count - first), Tile.ROWS)];
            for (int t = 0; t < tiles.length; t++) {
                tiles[t] = Tile.of(matrix, in, out, first + t * Tile.ROWS, count);
            }
            multiply(tiles);
        }
    }

    private void multiply(Tile[] tiles) {
        Parallel.forShares(
                matrix.panels().length,
                (long) tiles.length * Tile.ROWS * matrix.rows() * matrix.columns() / WORTH_A_THREAD,
                (from, to) -> {
                    for (int panel = from; panel < to; panel++) {
                        for (Tile tile : tiles) {
                            tile.multiply(panel);
                        }
                    }
                });
    }
}
