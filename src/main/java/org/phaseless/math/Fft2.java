package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The two-dimensional FFT of any size, in place on separate real and imaginary planes, with zero
 * frequency at the corner. Neither direction is normalised. Columns, then rows, are gathered into
 * strips one vector wide that stay in cache. Idle threads share a large transform.
 */
public final class Fft2 {
    /** Pixels that are worth a task of their own. */
    private static final int TASK = 1 << 15;

    private static final int MOST_PLANS = 64;
    private static final Map<Integer, StripFft> PLANS = new ConcurrentHashMap<>();
    private static final ThreadLocal<Fft2> SCRATCH = ThreadLocal.withInitial(Fft2::new);

    /** Strips of columns are gathered this many at a time, so that whole cache lines are used. */
    private static final int ABREAST = 4;

    private final Strip[] strips = new Strip[ABREAST];
    private Strip spare = new Strip(0);

    private Fft2() {}

    /** The sum with exp(-2 pi i f x). */
    public static void forward(Grid grid, float[] re, float[] im) {
        int tasks = Math.max(1, Math.min(grid.size() / TASK, 4 * Parallel.threads()));
        StripFft alongColumns = plan(grid.height());
        StripFft alongRows = plan(grid.width());
        int columns = Math.ceilDiv(grid.width(), tasks * ABREAST * LANES) * ABREAST * LANES;
        int rows = Math.ceilDiv(grid.height(), tasks * LANES) * LANES;
        Parallel.forEach(
                tasks,
                task -> {
                    Fft2 scratch = SCRATCH.get().holding(alongColumns);
                    int end = Math.min(grid.width(), (task + 1) * columns);
                    for (int column = task * columns; column < end; column += ABREAST * LANES) {
                        scratch.transformColumns(
                                alongColumns,
                                grid,
                                column,
                                Math.min(ABREAST * LANES, end - column),
                                re,
                                im);
                    }
                });
        Parallel.forEach(
                tasks,
                task -> {
                    Fft2 scratch = SCRATCH.get().holding(alongRows);
                    for (int row = task * rows;
                            row < Math.min(grid.height(), (task + 1) * rows);
                            row += LANES) {
                        scratch.transformRows(alongRows, grid, row, re, im);
                    }
                });
    }

    /** The sum with exp(+2 pi i f x): the adjoint of {@link #forward}. */
    public static void backward(Grid grid, float[] re, float[] im) {
        float[] first = im;
        float[] second = re;
        forward(grid, first, second);
    }

    private static StripFft plan(int length) {
        if (PLANS.size() > MOST_PLANS) {
            PLANS.clear();
        }
        return PLANS.computeIfAbsent(length, StripFft::new);
    }

    private Fft2 holding(StripFft plan) {
        if (spare.re().length < Strip.at(plan.capacity())) {
            Arrays.setAll(strips, _ -> new Strip(plan.capacity()));
            spare = new Strip(plan.capacity());
        }
        return this;
    }

    private void transformColumns(
            StripFft plan, Grid grid, int column, int count, float[] re, float[] im) {
        int whole = count / LANES, rest = count % LANES;
        if (rest > 0) {
            clear(strips[whole], grid.height());
        }
        exchange(grid, column, count, re, true, Strip::re);
        exchange(grid, column, count, im, true, Strip::im);
        for (int k = 0; k * LANES < count; k++) {
            Strip result = plan.transform(strips[k], spare);
            spare = result.equals(spare) ? strips[k] : spare;
            strips[k] = result;
        }
        exchange(grid, column, count, re, false, Strip::re);
        exchange(grid, column, count, im, false, Strip::im);
    }

    private void transformRows(StripFft plan, Grid grid, int row, float[] re, float[] im) {
        int count = Math.min(LANES, grid.height() - row);
        int width = grid.width();
        Strip data = strips[0];
        if (count < LANES) {
            clear(data, width);
        }
        Transposer.gather(re, row * width, width, count, data.re());
        Transposer.gather(im, row * width, width, count, data.im());
        Strip result = plan.transform(data, spare);
        Transposer.scatter(result.re(), re, row * width, width, count);
        Transposer.scatter(result.im(), im, row * width, width, count);
    }

    /** Unused lanes would otherwise be transformed again and again, until they overflow. */
    private static void clear(Strip strip, int length) {
        Arrays.fill(strip.re(), 0, Strip.at(length), 0);
        Arrays.fill(strip.im(), 0, Strip.at(length), 0);
    }

    /** Copies so many columns of one part into the strips, or back. */
    private void exchange(
            Grid grid,
            int column,
            int count,
            float[] plane,
            boolean gather,
            Function<Strip, float[]> part) {
        int height = grid.height(), width = grid.width();
        if (count == ABREAST * LANES) {
            float[] a = part.apply(strips[0]),
                    b = part.apply(strips[1]),
                    c = part.apply(strips[2]),
                    d = part.apply(strips[3]);
            for (int row = 0, at = column, to = Simd.START;
                    gather && row < height;
                    row++, at += width, to += LANES) {
                fromArray(SPECIES, plane, at).intoArray(a, to);
                fromArray(SPECIES, plane, at + LANES).intoArray(b, to);
                fromArray(SPECIES, plane, at + 2 * LANES).intoArray(c, to);
                fromArray(SPECIES, plane, at + 3 * LANES).intoArray(d, to);
            }
            for (int row = 0, at = column, from = Simd.START;
                    !gather && row < height;
                    row++, at += width, from += LANES) {
                fromArray(SPECIES, a, from).intoArray(plane, at);
                fromArray(SPECIES, b, from).intoArray(plane, at + LANES);
                fromArray(SPECIES, c, from).intoArray(plane, at + 2 * LANES);
                fromArray(SPECIES, d, from).intoArray(plane, at + 3 * LANES);
            }
            return;
        }
        for (int k = 0; k * LANES < count; k++) {
            float[] strip = part.apply(strips[k]);
            int run = Math.min(LANES, count - k * LANES);
            for (int row = 0, at = column + k * LANES; row < height; row++, at += width) {
                float[] in = gather ? plane : strip, out = gather ? strip : plane;
                int from = gather ? at : Strip.at(row), to = gather ? Strip.at(row) : at;
                if (run == LANES) {
                    fromArray(SPECIES, in, from).intoArray(out, to);
                } else {
                    System.arraycopy(in, from, out, to, run);
                }
            }
        }
    }
}
