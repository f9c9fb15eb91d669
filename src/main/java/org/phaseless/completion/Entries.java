package org.phaseless.completion;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import org.phaseless.math.Parallel;
import org.phaseless.math.Simd;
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
     * columns. An empty row of its own stands for zeros.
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
        float[] misses = values[row].clone();
        Vectors.scale(misses, -1);
        for (int at = 0; at < own.length; at += LANES) {
            addProducts(own, columns[row], other, at, misses);
        }
        for (int at = 0; at < sum.length; at += LANES) {
            combine(misses, columns[row], other, at, sum);
        }
        return Vectors.dot(misses, misses);
    }

    /**
     * A factor's rows are a few whole vectors, for which a general kernel's set-up would cost the
     * most.
     */
    private static void addProducts(
            float[] own, int[] rows, float[][] factor, int at, float[] sums) {
        FloatVector part = fromArray(SPECIES, own, at);
        for (int k = 0; k < rows.length; k++) {
            sums[k] += Simd.sum(part.mul(fromArray(SPECIES, factor[rows[k]], at)));
        }
    }

    private static void combine(
            float[] weights, int[] rows, float[][] factor, int at, float[] sum) {
        FloatVector total = broadcast(SPECIES, 0);
        for (int k = 0; k < rows.length; k++) {
            total = fromArray(SPECIES, factor[rows[k]], at).mul(weights[k]).add(total);
        }
        total.intoArray(sum, at);
    }
}
