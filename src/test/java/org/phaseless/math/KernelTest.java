package org.phaseless.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jtransforms.fft.DoubleFFT_2D;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.network.Activation;

class KernelTest {
    @Property(tries = 60, seed = "1")
    void gemmIsTheProductWhateverElseIsInTheBatch(
            @ForAll @IntRange(min = 1, max = 55) int rows,
            @ForAll @IntRange(min = 1, max = 40) int inputs,
            @ForAll @IntRange(min = 1, max = 140) int outputs) {
        float[] weights = Fixtures.gaussian(inputs * outputs, 1);
        float[] bias = Fixtures.gaussian(outputs, 2);
        Gemm gemm =
                new Gemm(
                        new PackedMatrix(
                                inputs, outputs, (k, j) -> weights[k * outputs + j], bias));
        float[][] in = new float[rows][inputs];
        for (int row = 0; row < rows; row++) {
            new Activation.Rectifier(0, 9).apply(Fixtures.gaussian(inputs, 3 + row), in[row]);
        }
        float[][] out = new float[rows][outputs];
        gemm.multiply(in, out, rows);
        for (int row = 0; row < rows; row++) {
            float[] expected = bias.clone();
            for (int i = 0; i < weights.length; i++) {
                expected[i % outputs] += in[row][i / outputs] * weights[i];
            }
            assertThat(out[row]).containsExactly(expected, within(1e-4f));
            float[][] alone = new float[1][outputs];
            gemm.multiply(new float[][] {in[row]}, alone, 1);
            assertThat(alone[0]).isEqualTo(out[row]);
        }
    }

    @Property(tries = 30, seed = "1")
    void aSparseProductIsTheDenseOneWhereItIsWanted(
            @ForAll @IntRange(min = 64, max = 600) int rows,
            @ForAll @IntRange(min = 128, max = 300) int columns) {

        float[] weights = Fixtures.gaussian(rows * columns, 1),
                bias = Fixtures.gaussian(columns, 2);
        PackedMatrix.Entries entries = (k, j) -> weights[k * columns + j];
        SparseProduct sparse = new SparseProduct(rows, entries, bias);
        float[][] in = new float[1][rows],
                out = new float[1][columns],
                expected = new float[1][columns];
        new Activation.Rectifier(0, 9).apply(Fixtures.gaussian(rows, 3), in[0]);
        sparse.multiply(in, out);
        new Gemm(new PackedMatrix(rows, columns, entries, bias)).multiply(in, expected);
        assertThat(out[0]).containsExactly(expected[0], within(1e-3f));
        Arrays.fill(out[0], 0, 100, 0);
        float[][] back = new float[1][rows], whole = new float[1][rows];
        sparse.multiplyTransposed(out, in, back);
        new Gemm(new PackedMatrix(columns, rows, entries.transposed())).multiply(out, whole);
        assertThat(back[0])
                .containsExactly(
                        Vectors.of(rows, k -> in[0][k] == 0 ? 0 : whole[0][k]), within(1e-2f));
    }

    @ParameterizedTest
    @CsvSource({"2,2", "16,16", "28,28", "64,32", "45,50", "13,61", "67,40", "33,131"})
    void fftAgreesWithJTransformsAndInverts(int height, int width) {
        int size = height * width;
        float[] re = Fixtures.gaussian(size, 1);
        float[] im = Fixtures.gaussian(size, 2);
        double[] pairs =
                IntStream.range(0, 2 * size)
                        .mapToDouble(i -> (i % 2 == 0 ? re : im)[i / 2])
                        .toArray();
        new DoubleFFT_2D(height, width).complexForward(pairs);
        Grid grid = new Grid(height, width);
        Fft2.forward(grid, re, im);
        for (int i = 0; i < size; i++) {
            assertThat(Math.hypot(re[i] - pairs[2 * i], im[i] - pairs[2 * i + 1]))
                    .isLessThan(5e-6 * Math.sqrt(size));
        }
        Fft2.backward(grid, re, im);
        Vectors.scale(im, 1.0 / size);
        assertThat(Fixtures.relativeError(im, Fixtures.gaussian(size, 2))).isLessThan(2e-6);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 601})
    void exponentialIsAccurate(int size) {
        float[] x = new float[size];
        for (int i = 0; i < size; i++) {
            x[i] = -29 + 58f * i / (size - 1);
        }
        float[] y = new float[size];
        Exponential.of(1, x, y);
        for (int i = 0; i < size; i++) {
            assertThat(y[i] / Math.exp(x[i])).isCloseTo(1, within(4e-7));
        }
    }

    @Test
    void lbfgsFindsRosenbrocksMinimum() {
        float[] x = {-1.2f, 1};
        Lbfgs search =
                new Lbfgs(
                        (p, gradient) -> {
                            double valley = p[1] - p[0] * p[0];
                            gradient[0] = (float) (-400 * p[0] * valley - 2 * (1 - p[0]));
                            gradient[1] = (float) (200 * valley);
                            return 100 * valley * valley + (1 - p[0]) * (1 - p[0]);
                        },
                        x,
                        1e-3);
        IntStream.range(0, 200).forEach(_ -> search.step());
        assertThat(x).containsExactly(new float[] {1, 1}, within(1e-3f));
    }

    @Test
    void aFailureInALoopReachesTheCallerAsItIs() {
        BadInputException failure = new BadInputException("At 7.");
        assertThatThrownBy(() ->
                        Parallel.withThreads(
                                3,
                                () ->
                                        Parallel.map(
                                                IntStream.range(0, 50).boxed().toList(),
                                                i -> {
                                                    if (i == 7) {
                                                        throw failure;
                                                    }
                                                    return i;
                                                })))
                .isSameAs(failure);
    }
}
