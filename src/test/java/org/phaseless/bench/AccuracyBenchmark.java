package org.phaseless.bench;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;
import org.phaseless.prior.Generator;
import org.phaseless.prior.Priors;
import org.phaseless.prior.UnitImages;

/** The mean unit-norm error on 100 digits, with default settings and the response not given. */
record AccuracyBenchmark(Workbench bench) {
    private static final int COUNT = 100;
    private static final List<String> RESPONSES = List.of("amplitude", "tanh", "square-sine");

    void run() {
        NdArray digits = new DigitCases(bench).digits(COUNT);
        System.out.printf(
                "Representation error: %.3f%n%n| Method | m | %s |%n|-|-|-|-|-|%n",
                representationError(digits), String.join(" | ", RESPONSES));
        for (String method : List.of("auto", "mprg")) {
            for (int rows : List.of(100, 200, 400)) {
                if (!bench.wants(method + " " + rows)) {
                    continue;
                }
                System.out.printf("| `%s` | %d |", method, rows);
                for (String response : RESPONSES) {
                    DigitCases.Case one = DigitCases.measure(digits, rows, response);
                    System.out.printf(
                            " %.3f |",
                            one.meanError(
                                    one.solve("prior=digits method=" + method)
                                            .images()
                                            .get("result")));
                }
                System.out.println();
            }
        }
        SplittableRandom random = new SplittableRandom(1);
        System.out.printf("%n| Values at m = 200 | Mean | Median |%n|-|-|-|%n");
        distorted("negated", digits, y -> -y);
        distorted(
                "5% replaced by uniform draws from 0 to 10",
                digits, y -> random.nextDouble() < 0.05 ? random.nextDouble(10) : y);
        distorted("times 1000, plus 5000", digits, y -> 1000 * y + 5000);
        distorted("folded at 1", digits, y -> Math.abs(y - 1));
        distorted("noise 0.1", digits, y -> y + 0.1 * random.nextGaussian());
    }

    private void distorted(String name, NdArray digits, DoubleUnaryOperator distortion) {
        if (!bench.wants("auto " + name)) {
            return;
        }
        DigitCases.Case one = DigitCases.measure(digits, 200, "amplitude").distorted(distortion);
        double[] errors =
                Arrays.stream(one.errors(one.solve("prior=digits").images().get("result")))
                        .sorted()
                        .toArray();
        System.out.printf(
                "| %s | %.3f | %.3f |%n",
                name, Arrays.stream(errors).average().orElseThrow(), errors[COUNT / 2]);
    }

    /** The distance to the generator's range, from one descent that starts at z = 0. */
    private static double representationError(NdArray digits) {
        float[][] targets =
                IntStream.range(0, COUNT)
                        .mapToObj(i -> digits.vector(i, 784))
                        .toArray(float[][]::new);
        Arrays.stream(targets).forEach(Vectors::normalise);
        try (Generator generator = Generator.open(Priors.DIGITS, EngineChoice.AUTO, 1)) {
            float[][] fits =
                    new UnitImages(generator, COUNT)
                            .descend(
                                    new float[COUNT][generator.latentSize()],
                                    300,
                                    0.1,
                                    0,
                                    UnitImages.distanceTo(targets));
            return IntStream.range(0, COUNT)
                    .mapToDouble(i -> Fixtures.relativeError(fits[i], targets[i]))
                    .average()
                    .orElseThrow();
        }
    }
}
