package org.phaseless.math;

import java.util.Arrays;

/** The constant side of a product x W + b, cut into panels of columns that {@link Gemm} streams. */
public final class PackedMatrix {
    /**
     * Vectors across a panel: as many as leave registers for four rows of sums. With twelve sums in
     * sixteen registers the JIT spills one, which halves the speed.
     */
    static final int VECTORS = Simd.MANY_REGISTERS ? 4 : 2;

    static final int PANEL = VECTORS * Simd.LANES;

    /** Gives W[row][column]. */
    @FunctionalInterface
    public interface Entries {
        float at(int row, int column);

        default Entries transposed() {
            return (i, j) -> at(j, i);
        }
    }

    private final int rows;
    private final int columns;
    private final float[][] panels;
    private final float[] bias;

    /** A bias shorter than the columns is continued with zeros. */
    public PackedMatrix(int rows, int columns, Entries entries, float... bias) {
        this.rows = rows;
        this.columns = columns;
        panels = new float[Math.ceilDiv(columns, PANEL)][Simd.START + rows * PANEL];
        this.bias = Arrays.copyOf(bias, panels.length * PANEL);
        for (int p = 0; p < panels.length; p++) {
            for (int row = 0; row < rows; row++) {
                pack(entries, row, p);
            }
        }
    }

    private void pack(Entries entries, int row, int p) {
        int width = Math.min(PANEL, columns - p * PANEL);
        for (int j = 0; j < width; j++) {
            panels[p][Simd.START + row * PANEL + j] = entries.at(row, p * PANEL + j);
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

    float[] bias() {
        return bias;
    }
}
