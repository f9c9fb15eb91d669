package org.phaseless.math;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The constant side of a product x W + b, cut into panels of columns that {@link Gemm} streams. */
public final class PackedMatrix {
    /**
     * Vectors across a panel: as many as leave registers for four rows of sums. With twelve sums in
     * sixteen registers the JIT spills one, which halves the speed.
     */
    static final int VECTORS = Simd.MANY_REGISTERS ? 4 : 2;

    static final int PANEL = VECTORS * Simd.LANES;

    /** A panel's rows are dealt to so many runs, as memory serves several faster than one. */
    private static final int STREAMS = 4;

    /** Gives W[row][column]. */
    @FunctionalInterface
    public interface Entries {
        float at(int row, int column);

        /** Writes a run of one row's columns, from an index on. */
        default void copy(int row, int from, int to, float[] out, int start) {
            for (int column = from; column < to; column++) {
                out[start + column - from] = at(row, column);
            }
        }

        default Entries transposed() {
            return (i, j) -> at(j, i);
        }
    }

    private final int rows;
    private final int columns;
    private final float[][] panels;
    private final float[] bias;
    private final int[] offsets;

    /** A bias shorter than the columns is continued with zeros. */
    public PackedMatrix(int rows, int columns, Entries entries, float... bias) {
        this.rows = rows;
        this.columns = columns;
        int stream = Math.ceilDiv(rows, STREAMS);
        offsets =
                IntStream.range(0, rows)
                        .map(row -> Simd.START + (row % STREAMS * stream + row / STREAMS) * PANEL)
                        .toArray();
        panels = new float[Math.ceilDiv(columns, PANEL)][Simd.START + STREAMS * stream * PANEL];
        this.bias = Arrays.copyOf(bias, panels.length * PANEL);
        for (int p = 0; p < panels.length; p++) {
            for (int row = 0; row < rows; row++) {
                entries.copy(
                        row,
                        p * PANEL,
                        Math.min(columns, (p + 1) * PANEL),
                        panels[p],
                        offsets[row]);
            }
        }
    }

    /** The columns that a product really computes when so many are wanted. */
    public static int paddedColumns(int columns) {
        return Math.ceilDiv(columns, PANEL) * PANEL;
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return columns;
    }

    float[][] panels() {
        return panels;
    }

    /**
     * Where each row starts in a panel. If a kernel works that out, the JIT unrolls it and spills
     * its sums.
     */
    int[] offsets() {
        return offsets;
    }

    float[] bias() {
        return bias;
    }
}
