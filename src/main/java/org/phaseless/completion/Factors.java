package org.phaseless.completion;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.math.Noise;
import org.phaseless.math.Simd;
import org.phaseless.math.SmallMatrices;
import org.phaseless.math.Vectors;

/**
 * A matrix of low rank as L R', or as L L' if it is symmetric, on its way to fitting some entries.
 */
final class Factors {
    private static final int POWER_STEPS = 25;

    private Entries byRow;
    private Entries byColumn;
    private final int rank;
    private final double density;
    private final float[][] left;
    private final float[][] right;
    private final boolean symmetric;
    private final double largest;
    private final double[] bounds;

    /**
     * The spectral start: the leading singular pairs of the known entries over their density,
     * shared evenly.
     */
    Factors(
            Entries byRow,
            Entries byColumn,
            int rank,
            boolean mayBeSymmetric,
            RandomGenerator random) {
        this.byRow = byRow;
        this.byColumn = byColumn;
        this.rank = rank;
        left = new float[byRow.columns().length][Math.ceilDiv(rank, Simd.LANES) * Simd.LANES];
        float[][] other = new float[byColumn.columns().length][left[0].length];
        density = (double) byRow.count() / left.length / other.length;
        Arrays.stream(other)
                .forEach(row ->
                        System.arraycopy(Noise.gaussian(new float[rank], random), 0, row, 0, rank));
        double[] singular = new double[rank];
        for (int step = 0; step < POWER_STEPS; step++) {
            byRow.residualTimes(new float[left.length][0], other, left);
            orthonormalise(left);
            byColumn.residualTimes(new float[other.length][0], left, other);
            singular = orthonormalise(other);
        }
        // Each product above has a minus sign, so the two sides agree where the matrix is negative.
        symmetric =
                mayBeSymmetric
                        && IntStream.range(0, rank)
                                .allMatch(k ->
                                        IntStream.range(0, left.length)
                                                        .mapToDouble(i -> left[i][k] * other[i][k])
                                                        .sum()
                                                < -0.9);
        double[] values = singular;
        float[] roots =
                Vectors.of(left[0].length, k -> k < rank ? Math.sqrt(values[k] / density) : 0);
        Arrays.stream(left).forEach(row -> Vectors.multiply(row, roots));
        Vectors.scale(roots, -1);
        Arrays.stream(other).forEach(row -> Vectors.multiply(row, roots));
        right = symmetric ? left : other;
        largest = Arrays.stream(values).max().orElseThrow() / density + 1e-30;
        bounds =
                Stream.of(left, right)
                        .mapToDouble(factor ->
                                1.5
                                        * Arrays.stream(factor)
                                                .mapToDouble(Vectors::norm)
                                                .max()
                                                .orElseThrow())
                        .toArray();
    }

    /** Gram and Schmidt's process on the columns. Returns their lengths. */
    private double[] orthonormalise(float[][] factor) {
        float[][] columns =
                IntStream.range(0, rank)
                        .mapToObj(k -> Vectors.of(factor.length, i -> factor[i][k]))
                        .toArray(float[][]::new);
        double[] lengths = new double[rank];
        for (int k = 0; k < rank; k++) {
            for (int j = 0; j < k; j++) {
                Vectors.add(columns[k], -Vectors.dot(columns[k], columns[j]), columns[j]);
            }
            lengths[k] = Vectors.normalise(columns[k]);
            for (int i = 0; i < factor.length; i++) {
                factor[i][k] = columns[k][i];
            }
        }
        return lengths;
    }

    /** Goes on from here with a few more entries. */
    Factors fitting(Entries rows, Entries columns) {
        byRow = rows;
        byColumn = columns;
        return this;
    }

    boolean isSymmetric() {
        return symmetric;
    }

    float at(int row, int column) {
        return (float) Vectors.dot(left[row], right[column]);
    }

    /** One step on both factors. Returns the squared residual before it. */
    double step(Completion.Variant variant, double size) {
        float[][] leftSlope = new float[left.length][left[0].length];
        double squares = byRow.residualTimes(left, right, leftSlope);
        if (variant == Completion.Variant.SCALED) {
            precondition(byRow, left, right, leftSlope, size);
        }
        float[][] rightSlope = new float[symmetric ? 0 : right.length][left[0].length];
        if (!symmetric) {
            byColumn.residualTimes(right, left, rightSlope);
        }
        if (variant != Completion.Variant.SCALED) {
            descend(left, leftSlope, variant, size, bounds[0]);
            descend(right, rightSlope, variant, size, bounds[1]);
        } else if (!symmetric) {
            precondition(byColumn, right, left, rightSlope, size);
        }
        return squares;
    }

    /** A row that is longer than the bound is coherent: it is pulled back, or cut back. */
    private void descend(
            float[][] factor,
            float[][] slope,
            Completion.Variant variant,
            double size,
            double bound) {
        for (int i = 0; i < slope.length; i++) {
            double excess =
                    variant == Completion.Variant.REGULARISED
                            ? Math.max(0, 1 - bound / Vectors.norm(factor[i]))
                            : 0;
            Vectors.combine(factor[i], 1 - size * excess, -size / (density * largest), slope[i]);
            Vectors.scale(
                    factor[i],
                    variant == Completion.Variant.PROJECTED
                            ? Math.min(1, bound / Vectors.norm(factor[i]))
                            : 1);
        }
    }

    /** Divides the gradient by the other factor's Gram matrix, and by each row's own density. */
    private void precondition(
            Entries entries, float[][] factor, float[][] other, float[][] slope, double size) {
        double[][] gram = new double[rank][rank];
        for (int k = 0; k < rank; k++) {
            for (float[] row : other) {
                for (int j = 0; j < rank; j++) {
                    gram[k][j] += row[k] * row[j];
                }
            }
            gram[k][k] += 1e-7 * largest;
        }
        SmallMatrices.invert(gram);
        for (int i = 0; i < factor.length; i++) {
            double step =
                    size
                            * other.length
                            / Math.max(density * other.length, entries.columns()[i].length);
            for (int k = 0; k < rank; k++) {
                double move = 0;
                for (int j = 0; j < rank; j++) {
                    move += gram[k][j] * slope[i][j];
                }
                factor[i][k] -= (float) (step * move);
            }
        }
    }
}
