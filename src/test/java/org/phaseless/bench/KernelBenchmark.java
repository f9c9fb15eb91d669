package org.phaseless.bench;

import static jdk.incubator.vector.FloatVector.broadcast;
import static org.phaseless.math.Simd.SPECIES;

import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jdk.incubator.vector.FloatVector;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.phaseless.Fixtures;
import org.phaseless.math.Gemm;
import org.phaseless.math.Grid;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.Plane;
import org.phaseless.math.RowProducts;
import org.phaseless.math.Simd;
import org.phaseless.math.Vectors;

/** The kernels on one core, under JMH, beside the core's own limits. */
@State(Scope.Thread)
public class KernelBenchmark {
    private static final int CHAIN = 10_000;
    private static final int INNER = 512, COLUMNS = 768;
    private static final int ROWS = 16_384, LENGTH = 4096;

    private final Gemm gemm =
            new Gemm(new PackedMatrix(INNER, COLUMNS, (row, column) -> row - column));
    private final float[][] in =
            Stream.generate(() -> Fixtures.gaussian(INNER, 1))
                    .limit(Gemm.GROUP)
                    .toArray(float[][]::new);
    private final float[][] out = new float[Gemm.GROUP][COLUMNS];

    /** A matrix that no cache holds. */
    @State(Scope.Thread)
    public static class Large {
        private final RowProducts matrix =
                new RowProducts(Vectors.filled(ROWS * LENGTH, 1), LENGTH, false);
        private final float[] x = new float[LENGTH], u = new float[ROWS];
    }

    /** A square complex image. */
    @State(Scope.Thread)
    public static class Square {
        @Param({"128", "127", "500", "509", "512", "1021", "1024"})
        public int side;

        private Plane plane;

        @Setup
        public void allocate() {
            plane = new Plane(new Grid(side, side));
        }
    }

    static void run(Workbench bench) throws RunnerException {
        Workbench.header("Kernel", "Rate");
        for (RunResult result :
                new Runner(
                                new OptionsBuilder()
                                        .include("KernelBenchmark.*" + bench.argument("only", ""))
                                        .forks(1)
                                        .warmupIterations(2)
                                        .measurementIterations(3)
                                        .warmupTime(TimeValue.milliseconds(700))
                                        .measurementTime(TimeValue.milliseconds(400))
                                        .timeUnit(TimeUnit.NANOSECONDS)
                                        .verbosity(VerboseMode.SILENT)
                                        .build())
                        .run()) {
            double perNanosecond = result.getPrimaryResult().getStatistics().getMax();
            String name = result.getPrimaryResult().getLabel();
            System.out.println(
                    switch (name) {
                        case "fft" -> {
                            int side = Integer.parseInt(result.getParams().getParam("side"));
                            yield "| FFT, side %d | %.1f ns a pixel |"
                                    .formatted(side, 1 / perNanosecond / side / side);
                        }
                        case "fmaLimit" ->
                                "| FMA limit | %.0f GFLOP/s |"
                                        .formatted(perNanosecond * CHAIN * 20 * Simd.LANES);
                        case "gemm" ->
                                "| GEMM | %.0f GFLOP/s |"
                                        .formatted(
                                                perNanosecond * 2 * Gemm.GROUP * INNER * COLUMNS);
                        default ->
                                "| %s | %.1f GB/s |"
                                        .formatted(name, perNanosecond * 4 * ROWS * LENGTH);
                    });
        }
    }

    /** Ten independent chains, which keep both of a core's units busy. */
    @Benchmark
    public float fmaLimit() {
        FloatVector k = broadcast(SPECIES, in[0][0] / 100);
        FloatVector a = k.add(1), b = k.add(2), c = k.add(3), d = k.add(4), e = k.add(5);
        FloatVector f = k.add(6), g = k.add(7), h = k.add(8), i = k.add(9), j = k.add(10);
        for (int step = 0; step < CHAIN; step++) {
            a = k.fma(k, a);
            b = k.fma(k, b);
            c = k.fma(k, c);
            d = k.fma(k, d);
            e = k.fma(k, e);
            f = k.fma(k, f);
            g = k.fma(k, g);
            h = k.fma(k, h);
            i = k.fma(k, i);
            j = k.fma(k, j);
        }
        return a.add(b).add(c).add(d).add(e).add(f).add(g).add(h).add(i).add(j).lane(0);
    }

    @Benchmark
    public void gemm() {
        gemm.multiply(in, out, Gemm.GROUP);
    }

    @Benchmark
    public double memoryLimit(Large large) {
        return Vectors.dot(large.matrix.values(), large.matrix.values());
    }

    @Benchmark
    public void productAndAdjoint(Large large) {
        for (int row = 0; row < ROWS; row += 8) {
            large.matrix.multiply(row, 8, large.x, large.u, large.u);
            large.matrix.accumulate(row, 8, large.u, large.u, large.x);
        }
    }

    @Benchmark
    public Plane fft(Square square) {
        return square.plane.forward();
    }
}
