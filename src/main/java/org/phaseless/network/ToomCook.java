package org.phaseless.network;

import org.phaseless.math.PackedMatrix;
import org.phaseless.math.SmallMatrices;

/**
 * A transposed convolution along one axis, as a product of polynomials. A tile of the coarse side
 * and each phase of the filter are evaluated at a few points, multiplied there, and interpolated.
 * That gives a cell of the fine side for each point, with a pixel for each phase.
 *
 * @param tile the coarse pixels that go together
 */
record ToomCook(Window window, int tile) {
    /** The last point is always infinity. With more, rounding errors grow fast. */
    private static final double[] FINITE = {0, 1, -1, 2, -0.5};

    boolean isAccurate() {
        return points() <= FINITE.length + 1;
    }

    int points() {
        return tile + taps() - 1;
    }

    int tiles() {
        return Math.ceilDiv(window.coarse(), tile);
    }

    /** The taps of one phase. */
    int taps() {
        return Math.ceilDiv(window.size(), window.stride());
    }

    /** The fine side's cells. A tile's first has the index of its first coarse pixel. */
    Window cells() {
        return new Window(
                window.fine(), window.coarse(), window.stride(), window.stride(), window.pad());
    }

    /** The coarse side's pixels. */
    Window pixels() {
        return Window.of(window.coarse(), 1, 1, true);
    }

    /** Entry (point, i) is the weight of coefficient i, of so many. */
    PackedMatrix.Entries evaluation(int coefficients) {
        return (point, i) ->
                point < points() - 1
                        ? (float) Math.pow(FINITE[point], i)
                        : i == coefficients - 1 ? 1 : 0;
    }

    /** Entry (cell, point). */
    PackedMatrix.Entries interpolation() {
        double[][] matrix = new double[points()][points()];
        for (int i = 0; i < points() * points(); i++) {
            matrix[i / points()][i % points()] =
                    evaluation(points()).at(i / points(), i % points());
        }
        SmallMatrices.invert(matrix);
        return (cell, point) -> (float) matrix[cell][point];
    }
}
