package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Gemm;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.RowProducts;
import org.phaseless.math.Vectors;

/** The instrument u = A x for a real or complex matrix, with x flattened in C order. */
final class DenseMatrix implements Instrument {
    /** Entries in a block of rows: few enough to stay in cache between forward and adjoint. */
    private static final int BLOCK_ENTRIES = 1 << 15;

    private static final int SAMPLED_ROWS = 48;

    private final List<Axis> objectAxes;
    private final boolean complexObject;
    private final int rows;
    private final int columns;
    private final RowProducts real;
    private final @Nullable RowProducts imaginary;
    private final List<RowProducts> parts;
    private @Nullable BatchMap packed;
    private @Nullable Boolean mixes;

    DenseMatrix(NdArray matrix, List<Axis> objectAxes, boolean complexObject) {
        this.objectAxes = objectAxes;
        this.complexObject = complexObject;
        columns = NdArray.size(Axis.shape(objectAxes));
        rows = matrix.real().length / columns;
        real = new RowProducts(matrix.real(), columns, false);
        float[] second = matrix.imaginary();
        imaginary = second == null ? null : new RowProducts(second, columns, true);
        parts = imaginary == null ? List.of(real) : List.of(real, imaginary);
    }

    @Override
    public List<Axis> objectAxes() {
        return objectAxes;
    }

    @Override
    public List<Axis> measurementAxes() {
        return List.of(new Axis(Axis.X, rows));
    }

    @Override
    public boolean hasComplexObject() {
        return complexObject;
    }

    @Override
    public boolean hasComplexField() {
        return complexObject || imaginary != null;
    }

    @Override
    public double storedValues() {
        return (imaginary == null ? 1.0 : 2.0) * rows * columns;
    }

    @Override
    public int blockSize() {
        return Math.max(8, BLOCK_ENTRIES / columns / 8 * 8);
    }

    @Override
    public Blocks newBlocks() {
        return new RowBlocks();
    }

    @Override
    public float[] exposure(float[] weights) {
        float[] exposure = new float[columns];
        for (RowProducts part : parts) {
            for (int i = 0; i < rows; i++) {
                Vectors.addProduct(
                        exposure,
                        0,
                        weights[i],
                        part.values(),
                        i * columns,
                        part.values(),
                        i * columns,
                        columns);
            }
        }
        return exposure;
    }

    @Override
    public synchronized boolean mixes() {
        if (mixes == null) {
            mixes = rowsLookRandom();
        }
        return mixes;
    }

    /**
     * The products between random rows are Gaussian. Blocks, sparsity, a common mean and a hidden
     * real basis each make them larger or give them heavier tails.
     */
    private boolean rowsLookRandom() {
        int count = Math.min(rows, SAMPLED_ROWS);
        int[] starts =
                IntStream.range(0, count)
                        .map(i -> (int) ((long) i * rows / count) * columns)
                        .toArray();
        double norms = 0, squares = 0, fourths = 0;
        for (int i = 0; i < count; i++) {
            norms += Math.sqrt(squaredProduct(starts[i], starts[i])) / count;
            for (int j = 0; j < i; j++) {
                double square = squaredProduct(starts[i], starts[j]);
                squares += square;
                fourths += square * square;
            }
        }
        double pairs = count * (count - 1) / 2.0;
        return squares / pairs <= 1.5 * norms * norms / columns
                && fourths * pairs <= (complexObject ? 2.4 : 3.8) * squares * squares;
    }

    private double squaredProduct(int a, int b) {
        float[] re = real.values();
        double along = Vectors.dot(re, a, re, b, columns);
        if (imaginary == null) {
            return along * along;
        }
        float[] im = imaginary.values();
        along += Vectors.dot(im, a, im, b, columns);
        double across = Vectors.dot(im, a, re, b, columns) - Vectors.dot(re, a, im, b, columns);
        return along * along + across * across;
    }

    /** For real objects, as generators draw them, two packed copies make the products a GEMM. */
    @Override
    public synchronized BatchMap newBatchMap() {
        if (complexObject) {
            return new Sweep(this);
        }
        if (packed == null) {
            float[] second = imaginary == null ? real.values() : imaginary.values();
            PackedMatrix.Entries stacked =
                    (row, column) ->
                            row < rows
                                    ? real.values()[row * columns + column]
                                    : second[(row - rows) * columns + column];
            packed =
                    new Packed(
                            new Gemm(
                                    new PackedMatrix(columns, fieldLength(), stacked.transposed())),
                            new Gemm(new PackedMatrix(fieldLength(), columns, stacked)));
        }
        return packed;
    }

    private record Packed(Gemm there, Gemm back) implements BatchMap {
        @Override
        public void forward(float[][] x, float[][] u) {
            there.multiply(x, u);
        }

        @Override
        public void adjoint(float[][] u, float[][] x) {
            back.multiply(u, x);
        }
    }

    private final class RowBlocks implements Blocks {
        @Override
        public void forward(int block, float[] x, float[] re, float[] im) {
            int first = block * blockSize();
            int count = Math.min(blockSize(), rows - first);
            Arrays.fill(re, 0);
            Arrays.fill(im, 0);
            for (RowProducts part : parts) {
                part.multiply(first, count, x, re, im);
            }
        }

        @Override
        public void adjoint(int block, float[] re, float[] im, float[] sum) {
            int first = block * blockSize();
            int count = Math.min(blockSize(), rows - first);
            for (RowProducts part : parts) {
                part.accumulate(first, count, re, im, sum);
            }
        }
    }
}
