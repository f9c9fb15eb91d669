package org.phaseless.completion;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;

/**
 * The known entries of a matrix, row by row.
 *
 * @param columns for each row, where its entries are
 */
record Entries(int[][] columns, float[][] values) {
    /**
     * Those entries of a matrix that are wanted. The strides give an entry's index from its row and
     * column.
     */
    static Entries of(
            float[] matrix, int rows, int length, int rowStride, int stride, IntPredicate wanted) {
        Entries entries = new Entries(new int[rows][], new float[rows][]);
        for (int row = 0; row < rows; row++) {
            int first = row * rowStride;
            int[] known =
                    IntStream.range(0, length)
                            .filter(k -> wanted.test(first + k * stride))
                            .toArray();
            entries.columns[row] = known;
            entries.values[row] = Vectors.of(known.length, k -> matrix[first + known[k] * stride]);
        }
        return entries;
    }

    long count() {
        return Arrays.stream(columns).mapToLong(row -> row.length).sum();
    }

    /**
     * Writes (known part of own other' - matrix) other into the result, and returns that part's
     * squared norm. A factor has one row of the rank's length for each of the matrix's rows or
     * columns.
     */
    double residualTimes(float[][] own, float[][] other, float[][] result) {
        double[] squares = new double[own.length];
        int share = Math.ceilDiv(own.length, 16);
        Parallel.forEach(
                16,
                part -> {
                    for (int row = part * share;
                            row < Math.min(own.length, (part + 1) * share);
                            row++) {
                        squares[row] = residualTimes(row, own[row], other, result[row]);
                    }
                });
        return Arrays.stream(squares).sum();
    }

    private double residualTimes(int row, float[] own, float[][] other, float[] sum) {
        Arrays.fill(sum, 0);
        double squares = 0;
        for (int k = 0; k < columns[row].length; k++) {
            float[] partner = other[columns[row][k]];
            float miss = (float) Vectors.dot(own, partner) - values[row][k];
            Vectors.add(sum, 0, miss, partner, 0, sum.length);
            squares += miss * miss;
        }
        return squares;
    }
}
