package org.phaseless.bench;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.Fixtures;
import org.phaseless.api.Outcome;
import org.phaseless.api.Verdict;
import org.phaseless.image.NdArray;

/** How often wrong results, and right ones, are called good. */
final class VerdictBenchmark {
    private static final int COUNT = 100;
    private static final String AUTO = "prior=digits";
    private static final String MPRG = "prior=digits method=mprg restarts=1";

    private final DigitCases cases;
    private final int[] totals = new int[6];

    VerdictBenchmark(DigitCases cases) {
        this.cases = cases;
    }

    void run() {
        NdArray digits = cases.digits(COUNT);
        System.out.printf(
                "| Cases | Error above 0.5 | called good | 0.05 to 0.5 | called good | Below 0.05 |"
                        + " called good |%n|-|-|-|-|-|-|-|%n");
        count(
                "too few: m = 35, 50, 70",
                AUTO,
                Stream.of(35, 50, 70).map(rows -> DigitCases.measure(digits, rows, "tanh")));
        count(
                "enough: m = 100, 150, 200, 400",
                AUTO,
                Stream.of(100, 150, 200, 400)
                        .map(rows -> DigitCases.measure(digits, rows, "square-sine")));
        DigitCases.Case wrong = DigitCases.measure(digits, 200, "amplitude");
        wrong.arrays().put("matrix", Fixtures.gaussian(false, 1, 200, 784));
        count("the wrong matrix", AUTO, Stream.of(wrong));
        count(
                "digits transposed, inverted or scrambled, m = 200",
                AUTO,
                Stream.of(
                                digits.permute(0, 2, 1),
                                remap(digits, i -> 255 - digits.real()[i]),
                                remap(digits, i -> digits.real()[i / 784 * 784 + i * 97 % 784]))
                        .map(object -> DigitCases.measure(object, 200, "amplitude")));
        count(
                "`mprg`, one restart, m = 100, 200",
                MPRG,
                Stream.of(100, 200).map(rows -> DigitCases.measure(digits, rows, "amplitude")));
        NdArray noise = Fixtures.gaussian(false, 2, COUNT, 8, 8);
        count(
                "no prior, n = 64, m = 80, 128, 192, 384",
                "",
                Stream.of(80, 128, 192, 384)
                        .map(rows -> DigitCases.measure(noise, rows, "amplitude")));
        print("**all**", totals);
    }

    private static NdArray remap(NdArray digits, IntToDoubleFunction pixel) {
        float[] values = new float[digits.real().length];
        IntStream.range(0, values.length).forEach(i -> values[i] = (float) pixel.applyAsDouble(i));
        return new NdArray(digits.axes(), values, null);
    }

    private void count(String name, String options, Stream<DigitCases.Case> group) {
        int[] counts = new int[totals.length];
        group.forEach(one -> {
            Outcome outcome = one.solve(options);
            double[] errors = one.errors(outcome.images().get("result"));
            for (int i = 0; i < errors.length; i++) {
                int column = errors[i] > 0.5 ? 0 : errors[i] < 0.05 ? 4 : 2;
                counts[column]++;
                counts[column + 1] +=
                        outcome.report().images().get(i).verdict() == Verdict.GOOD ? 1 : 0;
            }
        });
        Arrays.setAll(totals, i -> totals[i] + counts[i]);
        print(name, counts);
    }

    private static void print(String name, int[] counts) {
        System.out.println(
                "| "
                        + name
                        + " | "
                        + Arrays.stream(counts)
                                .mapToObj(String::valueOf)
                                .collect(Collectors.joining(" | "))
                        + " |");
    }
}
