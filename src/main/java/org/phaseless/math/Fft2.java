package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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

    private Strip data = new Strip(0);
    private Strip spare = data;

    private Fft2() {}

    /** The sum with exp(-2 pi i f x). */
    public static void forward(Grid grid, float[] re, float[] im) {
        int tasks = Math.max(1, Math.min(grid.size() / TASK, 4 * Parallel.threads()));
        StripFft alongColumns = plan(grid.height());
        StripFft alongRows = plan(grid.width());
        int columns = Math.ceilDiv(grid.width(), tasks * LANES) * LANES;
        int rows = Math.ceilDiv(grid.height(), tasks * LANES) * LANES;
        Parallel.forEach(
                tasks,
                task -> {
                    Fft2 scratch = SCRATCH.get().holding(alongColumns);
                    for (int column = task * columns;
                            column < Math.min(grid.width(), (task + 1) * columns);
                            column += LANES) {
                        scratch.transformColumns(alongColumns, grid, column, re, im);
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
        if (data.re().length < Strip.at(plan.capacity())) {
            data = new Strip(plan.capacity());
            spare = new Strip(plan.capacity());
        }
        return this;
    }

    private void transformColumns(StripFft plan, Grid grid, int column, float[] re, float[] im) {
        int count = Math.min(LANES, grid.width() - column);
        clearIfNarrow(count, grid.height());
        copyRuns(re, column, grid.width(), data.re(), Simd.START, LANES, grid.height(), count);
        copyRuns(im, column, grid.width(), data.im(), Simd.START, LANES, grid.height(), count);
        Strip result = plan.transform(data, spare);
        copyRuns(result.re(), Simd.START, LANES, re, column, grid.width(), grid.height(), count);
        copyRuns(result.im(), Simd.START, LANES, im, column, grid.width(), grid.height(), count);
    }

    private void transformRows(StripFft plan, Grid grid, int row, float[] re, float[] im) {
        int count = Math.min(LANES, grid.height() - row);
        int width = grid.width();
        clearIfNarrow(count, width);
        Transposer.gather(re, row * width, width, count, data.re());
        Transposer.gather(im, row * width, width, count, data.im());
        Strip result = plan.transform(data, spare);
        Transposer.scatter(result.re(), re, row * width, width, count);
        Transposer.scatter(result.im(), im, row * width, width, count);
    }

    /** Unused lanes would otherwise be transformed again and again, until they overflow. */
    private void clearIfNarrow(int count, int length) {
        if (count < LANES) {
            Arrays.fill(data.re(), 0, Strip.at(length), 0);
            Arrays.fill(data.im(), 0, Strip.at(length), 0);
        }
    }

    private static void copyRuns(
            float[] in,
            int from,
            int inStride,
            float[] out,
            int to,
            int outStride,
            int runs,
            int count) {
        for (int row = 0; row < runs; row++) {
            if (count == LANES) {
                fromArray(SPECIES, in, from + row * inStride).intoArray(out, to + row * outStride);
            } else {
                System.arraycopy(in, from + row * inStride, out, to + row * outStride, count);
            }
        }
    }
}
