package org.phaseless.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** What bin/benchmark runs. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Locale.setDefault(Locale.ROOT);
        switch (arguments.length < 2 ? "" : arguments[0] + arguments.length) {
            case "accuracy2" -> new AccuracyBenchmark(new DigitCases(Path.of(arguments[1]))).run();
            case "verdict2" -> new VerdictBenchmark(new DigitCases(Path.of(arguments[1]))).run();
            case "speed4" ->
                    new SpeedBenchmark(
                                    new DigitCases(Path.of(arguments[1])),
                                    Path.of(arguments[2]),
                                    arguments[3])
                            .run();
            default -> {
                System.err.println(
                        "Usage: bin/benchmark accuracy|verdict MNIST_TEST_IMAGES, or speed"
                                + " MNIST_TEST_IMAGES PEERS_FOLDER PYTHON");
                System.exit(2);
            }
        }
    }
}
