package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;

/**
 * The two-dimensional FFT of any size, in place on separate real and imaginary planes, with zero
 * frequency at the corner. Neither direction is normalised. Columns, then rows, are gathered into
 * strips one vector wide that stay in cache. One instance serves one thread.
 */
public final class Fft2 {
    private final int height;
    private final int width;
    private final StripFft alongColumns;
    private final StripFft alongRows;
    private final Strip data;
    private final Strip spare;
    private final Transposer transposer = new Transposer();

    public Fft2(int height, int width) {
        this.height = height;
        this.width = width;
        alongColumns = new StripFft(height);
        alongRows = width == height ? alongColumns : new StripFft(width);
        int capacity = Math.max(alongColumns.capacity(), alongRows.capacity());
        data = new Strip(capacity);
        spare = new Strip(capacity);
    }

    /** The sum with exp(-2 pi i f x). */
    public void forward(float[] re, float[] im) {
        for (int column = 0; column < width; column += LANES) {
            int count = Math.min(LANES, width - column);
            clearIfNarrow(count);
            copyRuns(re, column, width, data.re(), 0, LANES, count);
            copyRuns(im, column, width, data.im(), 0, LANES, count);
            Strip result = alongColumns.transform(data, spare);
            copyRuns(result.re(), 0, LANES, re, column, width, count);
            copyRuns(result.im(), 0, LANES, im, column, width, count);
        }
        for (int row = 0; row < height; row += LANES) {
            int count = Math.min(LANES, height - row);
            clearIfNarrow(count);
            gatherRows(re, row, count, data.re());
            gatherRows(im, row, count, data.im());
            Strip result = alongRows.transform(data, spare);
            scatterRows(result.re(), re, row, count);
            scatterRows(result.im(), im, row, count);
        }
    }

    /** The sum with exp(+2 pi i f x): the adjoint of {@link #forward}. */
    public void backward(float[] re, float[] im) {
        float[] first = im;
        float[] second = re;
        forward(first, second);
    }

    /** Unused lanes would otherwise be transformed again and again, until they overflow. */
    private void clearIfNarrow(int count) {
        if (count < LANES) {
            Arrays.fill(data.re(), 0);
            Arrays.fill(data.im(), 0);
        }
    }

    private void copyRuns(
            float[] in, int from, int inStride, float[] out, int to, int outStride, int count) {
        for (int row = 0; row < height; row++) {
            if (count == LANES) {
                fromArray(SPECIES, in, from + row * inStride).intoArray(out, to + row * outStride);
            } else {
                System.arraycopy(in, from + row * inStride, out, to + row * outStride, count);
            }
        }
    }

    private void gatherRows(float[] plane, int row, int count, float[] strip) {
        for (int x = 0; x < width; x += LANES) {
            transposer.copy(
                    plane,
                    row * width + x,
                    width,
                    strip,
                    x * LANES,
                    LANES,
                    count,
                    Math.min(LANES, width - x));
        }
    }

    private void scatterRows(float[] strip, float[] plane, int row, int count) {
        for (int x = 0; x < width; x += LANES) {
            transposer.copy(
                    strip,
                    x * LANES,
                    LANES,
                    plane,
                    row * width + x,
                    width,
                    Math.min(LANES, width - x),
                    count);
        }
    }
}
