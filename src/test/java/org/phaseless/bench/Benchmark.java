package org.phaseless.bench;

import java.util.Arrays;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;

/** What bin/benchmark runs. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) throws RunnerException {
        Locale.setDefault(Locale.ROOT);
        try (Workbench bench = new Workbench(Arrays.stream(arguments).skip(1).toList())) {
            switch (arguments.length == 0 ? "" : arguments[0]) {
                case "accuracy" -> new AccuracyBenchmark(bench).run();
                case "verdict" -> new VerdictBenchmark(new DigitCases(bench)).run();
                case "methods" -> new MethodBenchmark(bench).run();
                case "real" -> new RealBenchmark(bench).run();
                case "priors" -> new PriorBenchmark(bench).run();
                case "speed" -> new SpeedBenchmark(bench).run();
                case "features" -> new FeatureBenchmark(bench).run();
                case "kernels" -> KernelBenchmark.run(bench);
                case "engines" -> new EngineBenchmark(bench).run();
                case "endurance" -> new EnduranceBenchmark(bench).run();
                default ->
                        throw new IllegalArgumentException(
                                "See docs/benchmarks.md for the benchmarks' names.");
            }
        }
    }
}
