package org.phaseless.detector;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * One image's recorded values, frame by frame.
 *
 * @param weights 1 where a value is measured, 0 where it is not, and -1 where it is saturated
 */
public record Frames(Grid grid, float[][] values, float[][] weights) {
    public static Frames of(Measurements image, Grid grid) {
        int count = image.size() / grid.size();
        float[][] values = new float[count][];
        float[][] weights = new float[count][];
        // Most frames have the same weights, which are then kept once.
        float[] common = weightsOf(image, 0, grid.size());
        Parallel.forEach(
                count,
                j -> {
                    int from = j * grid.size();
                    values[j] = Arrays.copyOfRange(image.values(), from, from + grid.size());
                    float[] own = weightsOf(image, from, from + grid.size());
                    weights[j] = Arrays.equals(own, common) ? common : own;
                });
        return new Frames(grid, values, weights);
    }

    private static float[] weightsOf(Measurements image, int from, int to) {
        float[] weights = Arrays.copyOfRange(image.used(), from, to);
        image.saturated().get(from, to).stream().forEach(i -> weights[i] = -Math.abs(weights[i]));
        return weights;
    }

    public int count() {
        return values.length;
    }

    public Frames select(int[] chosen) {
        return new Frames(
                grid,
                Arrays.stream(chosen).mapToObj(j -> values[j]).toArray(float[][]::new),
                Arrays.stream(chosen).mapToObj(j -> weights[j]).toArray(float[][]::new));
    }

    /** The same window of every frame. */
    public Frames cut(int row, int column, Grid window) {
        UnaryOperator<float[][]> cut =
                all ->
                        Arrays.stream(all)
                                .map(frame ->
                                        grid.cut(
                                                frame,
                                                row,
                                                column,
                                                window,
                                                new float[window.size()]))
                                .toArray(float[][]::new);
        return new Frames(window, cut.apply(values), cut.apply(weights));
    }

    /** The means of 2 x 2 pixels. An odd row or column is dropped. */
    public Frames halved() {
        Grid half = new Grid(grid.height() / 2, grid.width() / 2);
        Frames binned =
                new Frames(half, new float[count()][half.size()], new float[count()][half.size()]);
        Parallel.forEach(
                count(),
                j -> {
                    for (int row = 0; row < half.height(); row++) {
                        halveRow(j, row, binned);
                    }
                });
        return binned;
    }

    private void halveRow(int frame, int row, Frames binned) {
        float[] v = values[frame];
        float[] w = weights[frame];
        int width = binned.grid.width();
        for (int i = row * width, a = 2 * row * grid.width(), b = a + grid.width();
                i < (row + 1) * width;
                i++, a += 2, b += 2) {
            float count = Math.abs(w[a]) + Math.abs(w[a + 1]) + Math.abs(w[b]) + Math.abs(w[b + 1]);
            binned.values[frame][i] = (v[a] + v[a + 1] + v[b] + v[b + 1]) / Math.max(1, count);
            binned.weights[frame][i] =
                    count == 0 ? 0 : w[a] + w[a + 1] + w[b] + w[b + 1] < count ? -1 : 1;
        }
    }

    /** The mean of a frame's image over its measured pixels. */
    public double mean(int frame, float[] image) {
        float[] measured = Vectors.moduli(weights[frame], new float[image.length]);
        return Vectors.dot(measured, image) / Math.max(1, Vectors.dot(measured, measured));
    }

    /** Some of the measured values of all frames. */
    public float[] sample(int limit) {
        int size = grid.size();
        int[] chosen =
                Quantiles.sample(count() * size, limit, i -> weights[i / size][i % size] != 0);
        return Vectors.of(chosen.length, i -> values[chosen[i] / size][chosen[i] % size]);
    }

    /**
     * Whether each edge is more like the opposite one than like a line far inside, as in an empty
     * border or a periodic simulation. Light that wraps around then does no harm.
     */
    public boolean edgesJoin() {
        return joins(grid.height(), grid.width(), grid.width(), 1)
                && joins(grid.width(), 1, grid.height(), grid.width());
    }

    private boolean joins(int length, int stride, int lines, int lineStride) {
        IntToDoubleFunction between =
                other ->
                        difference(0, other, stride, lines, lineStride)
                                + difference(
                                        length - 1, length - 1 - other, stride, lines, lineStride);
        double neighbours = between.applyAsDouble(1);
        return between.applyAsDouble(length - 1)
                <= Math.max(
                        1.25 * neighbours, (neighbours + between.applyAsDouble(length / 3)) / 2);
    }

    /**
     * The squared differences between two rows or columns, of means along them, which noise sways
     * less.
     */
    private double difference(int first, int second, int stride, int lines, int lineStride) {
        double total = 0;
        for (float[] frame : values) {
            double run = 0;
            for (int line = 0; line < lines; line++) {
                run =
                        0.5 * run
                                + frame[line * lineStride + first * stride]
                                - frame[line * lineStride + second * stride];
                total += run * run;
            }
        }
        return total;
    }

    /**
     * The value at which most of the light is recorded. A change of gamma about it leaves the
     * brightness alone.
     */
    public double typicalValue() {
        float[] sample = sample(1 << 14);
        double top = Quantiles.of(sample).at(0.999);
        float[] clipped =
                Vectors.of(sample.length, i -> top > 0 ? Math.clamp(sample[i] / top, 0, 1) : 0);
        return top > 0
                ? top * Vectors.dot(clipped, clipped) / Vectors.mean(clipped) / clipped.length
                : 1;
    }

    /** A frame's image, with its mean where nothing is measured. */
    public float[] filled(int frame, float[] image) {
        double mean = mean(frame, image);
        return Vectors.of(image.length, i -> weights[frame][i] == 0 ? mean : image[i]);
    }

    /** The window in which the first two frames differ most, as an empty one would say nothing. */
    public Frames busiest(Grid part) {

        return IntStream.range(0, 9)
                .mapToObj(i ->
                        cut(
                                (grid.height() - part.height()) * (i / 3) / 2,
                                (grid.width() - part.width()) * (i % 3) / 2,
                                part))
                .max(
                        Comparator.comparingDouble(window ->
                                Vectors.directionError(
                                        window.values()[0],
                                        window.values()[Math.min(1, window.count() - 1)],
                                        false)))
                .orElseThrow();
    }
}
