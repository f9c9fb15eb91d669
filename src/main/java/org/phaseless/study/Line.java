package org.phaseless.study;

import java.util.stream.IntStream;
import org.phaseless.math.Vectors;

/**
 * A straight line through some points, by least squares.
 *
 * @param fit the share of the variance that it explains
 */
record Line(double slope, double fit) {
    static Line through(float[] x, float[] y) {
        double xMean = Vectors.mean(x);
        double yMean = Vectors.mean(y);
        float[] a = Vectors.of(y.length, i -> x[i] - xMean);
        float[] b = Vectors.of(y.length, i -> y[i] - yMean);
        return new Line(
                Vectors.dot(a, b) / Vectors.dot(a, a),
                Math.pow(Vectors.dot(a, b), 2) / (Vectors.dot(a, a) * Vectors.dot(b, b)));
    }

    /** Through the logarithms of a stretch of a series. */
    static Line ofLogarithms(float[] series, int from, int to) {
        int count = Math.max(0, Math.min(to, series.length) - from);
        return through(steps(count), Vectors.of(count, i -> Math.log(series[from + i])));
    }

    static float[] steps(int count) {
        return Vectors.of(count, i -> i);
    }

    /** The first step at which a series is at most some level; its length if it never is. */
    static int reaching(float[] series, double level) {
        return IntStream.range(0, series.length)
                .filter(t -> series[t] <= level)
                .findFirst()
                .orElse(series.length);
    }
}
