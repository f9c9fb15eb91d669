package org.phaseless.detector;
import java.util.Arrays;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import java.util.function.UnaryOperator;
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
        float[] whole = Vectors.filled(grid.size(), 1);
        Parallel.forEach(count, j -> {
            int from = j * grid.size();
            values[j] = Arrays.copyOfRange(image.values(), from, from + grid.size());
            float[] own = Arrays.copyOfRange(image.used(), from, from + grid.size());
            image.saturated().get(from, from + grid.size()).stream().forEach(i -> own[i] = -Math.abs(own[i]));
            weights[j] = Arrays.equals(own, whole) ? whole : own;
        });
        return new Frames(grid, values, weights);
    }

    public int count() { return values.length; }

    public Frames select(int[] chosen) {
        return new Frames(grid, Arrays.stream(chosen).mapToObj(j -> values[j]).toArray(float[][]::new), Arrays.stream(chosen).mapToObj(j -> weights[j]).toArray(float[][]::new));
    }

    /** The same window of every frame. */
    public Frames cut(int row, int column, Grid window) {
        UnaryOperator<float[][]> cut = all -> Arrays.stream(all).map(frame -> grid.cut(frame, row, column, window, new float[window.size()])).toArray(float[][]::new);
        return new Frames(window, cut.apply(values), cut.apply(weights));
    }

    /** The means of 2 x 2 pixels. An odd row or column is dropped. */
    public Frames halved() {
        Grid half = new Grid(grid.height() / 2, grid.width() / 2);
        Frames binned = new Frames(half, new float[count()][half.size()], new float[count()][half.size()]);
        Parallel.forEach(count(), j -> {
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
        for (int i = row * width, a = 2 * row * grid.width(), b = a + grid.width(); i < (row + 1) * width; i++, a += 2, b += 2) {
            float count = Math.abs(w[a]) + Math.abs(w[a + 1]) + Math.abs(w[b]) + Math.abs(w[b + 1]);
            binned.values[frame][i] = (v[a] + v[a + 1] + v[b] + v[b + 1]) / Math.max(1, count);
            binned.weights[frame][i] = count == 0 ? 0 : w[a] + w[a + 1] + w[b] + w[b + 1] < count ? -1 : 1;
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
        int[] chosen = Quantiles.sample(count() * size, limit, i -> weights[i / size][i % size] != 0);
        return Vectors.of(chosen.length, i -> values[chosen[i] / size][chosen[i] % size]);
    }

    /**
     * Whether each edge carries on into the opposite one, to within the noise, as in an empty border or a periodic
     * simulation. Light that wraps around then does no harm.
     */
    public boolean edgesJoin() {
        return joins(grid.height(), grid.width(), grid.width(), 1) && joins(grid.width(), 1, grid.height(), grid.width());
    }

    private boolean joins(int length, int stride, int lines, int lineStride) {
        double seam = bending(0, length, stride, lines, lineStride) + bending(-1, length, stride, lines, lineStride);
        return seam <= 1.25 * (bending(1, length, stride, lines, lineStride) + bending(-2, length, stride, lines, lineStride));
    }

    /** The squared second differences across one row or column, of means along it, which noise sways less. */
    private double bending(int at, int length, int stride, int lines, int lineStride) {
        double total = 0;
        for (float[] frame : values) {
            double run = 0;
            for (int line = 0; line < lines; line++) {
                int first = line * lineStride;
                run = 0.75 * run + frame[first + Math.floorMod(at - 1, length) * stride] - 2 * frame[first + Math.floorMod(at, length) * stride] + frame[first + Math.floorMod(at + 1, length) * stride];
                total += run * run;
            }
        }
        return total;
    }
}
