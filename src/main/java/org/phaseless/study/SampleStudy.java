package org.phaseless.study;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.phaseless.image.Plots;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/** The lecture's experiments on how many measurements, and how many photons, it takes. */
record SampleStudy(Page page, boolean quick) {
    private double startError(int n, double ratio, String start) {
        return Vectors.mean(
                Vectors.of(
                        quick ? 3 : 10,
                        seed -> {
                            Trial trial = Trial.gaussian(n, ratio, seed, "");
                            return trial.errors(
                                            trial.trace(
                                                    "response=intensity method=wf iterations=1"
                                                            + " start="
                                                            + start))[0];
                        }));
    }

    void starts() {
        float[] sizes =
                quick ? new float[] {128, 512, 1024} : new float[] {128, 256, 512, 1024, 2048};
        Map<String, float[]> errors = new LinkedHashMap<>();
        for (String start : List.of("spectral", "truncated", "optimal")) {
            errors.put(start, Vectors.of(sizes.length, i -> startError((int) sizes[i], 6, start)));
        }
        page.plot("starts", "n, at m = 6 n", "error of the start", sizes, errors);
        double[] last =
                errors.values().stream().mapToDouble(series -> series[sizes.length - 1]).toArray();
        page.claim(
                "At m = 6 n, the truncated start is better than the plain one",
                last[1] < last[0],
                "%.2f against %.2f",
                last[1],
                last[0]);
    }

    void transition() {
        float[] ratios = {1, 2, 3, 4, 6, 9, 12};
        float[] measured =
                Vectors.of(
                        ratios.length,
                        i ->
                                Math.pow(
                                        1
                                                - Math.pow(
                                                                startError(
                                                                        quick ? 512 : 1536,
                                                                        ratios[i],
                                                                        "truncated"),
                                                                2)
                                                        / 2,
                                        2));
        float[] predicted = Vectors.of(ratios.length, i -> luLi(ratios[i]));
        page.plot(
                "transition",
                "m / n",
                "squared cosine",
                ratios,
                new TreeMap<>(Map.of(Plots.POINTS + "measured", measured, "formula", predicted)));
        double gap =
                Quantiles.of(Vectors.of(ratios.length, i -> Math.abs(measured[i] - predicted[i])))
                        .at(1);
        page.claim(
                "The truncated start's overlap follows the formula of Lu and Li to within 0.1",
                gap < 0.1,
                "%.3f at worst",
                gap);
    }

    /**
     * For s from N(0, 1) and z = s^2 up to 9, let psi = l (1 / ratio + E z / (l - z)) and phi = l E
     * z s^2 / (l - z). Where they meet, the squared cosine is psi' / (psi' - phi'), or 0 if psi' is
     * negative.
     */
    private static double luLi(double ratio) {
        ToDoubleFunction<DoubleUnaryOperator> expected =
                term ->
                        IntStream.range(0, 3000)
                                        .mapToDouble(k -> (k + 0.5) / 1000)
                                        .map(s -> term.applyAsDouble(s * s) * Math.exp(-s * s / 2))
                                        .sum()
                                / 1000
                                / Math.sqrt(Math.PI / 2);
        double low = 9;
        double high = 1000;
        while (high - low > 1e-7) {
            double l = (low + high) / 2;
            if (expected.applyAsDouble(z -> z * (z - 1) / (l - z)) > 1 / ratio) {
                low = l;
            } else {
                high = l;
            }
        }
        double l = high;
        double psi = 1 / ratio - expected.applyAsDouble(z -> z * z / ((l - z) * (l - z)));
        return psi <= 0
                ? 0
                : psi / (psi + expected.applyAsDouble(z -> z * z * z / ((l - z) * (l - z))));
    }

    void success() {
        float[] ratios = {2, 3, 4, 5, 6, 7};
        Map<String, float[]> rates = new LinkedHashMap<>();
        for (String method : List.of("wf", "twf")) {
            rates.put(
                    method,
                    Vectors.of(
                            ratios.length,
                            i ->
                                    Vectors.mean(
                                            Vectors.of(
                                                    quick ? 8 : 50,
                                                    seed ->
                                                            Trial.gaussian(
                                                                                            quick
                                                                                                    ? 128
                                                                                                    : 500,
                                                                                            ratios[
                                                                                                    i],
                                                                                            seed,
                                                                                            "")
                                                                                    .error(
                                                                                            "response=intensity"
                                                                                                + " method="
                                                                                                    + method)
                                                                            < 1e-3
                                                                    ? 1
                                                                    : 0))));
        }
        page.plot("success", "m / n", "success rate", ratios, rates);
        double[] means = rates.values().stream().mapToDouble(Vectors::mean).toArray();
        page.claim(
                "TWF succeeds more often than WF",
                means[1] > means[0],
                "%.2f against %.2f, over all ratios",
                means[1],
                means[0]);
    }

    void snr() {
        float[] decibels = {15, 25, 35, 45, 55};
        float[] blind = new float[decibels.length];
        float[] knowing = new float[decibels.length];
        int trials = quick ? 5 : 20;
        for (int k = 0; k < decibels.length * trials; k++) {
            double photons = Math.pow(10, decibels[k / trials] / 10) / 3;
            Trial trial = Trial.gaussian(100, 8, k, "photons=" + photons);
            blind[k / trials] +=
                    (float) (Math.pow(trial.error("response=intensity method=twf"), 2) / trials);
            knowing[k / trials] +=
                    (float)
                            (Math.pow(
                                            Vectors.directionError(
                                                    withSigns(trial), trial.truth().real(), false),
                                            2)
                                    / trials);
        }
        float[] first = Vectors.of(blind.length, i -> 10 * Math.log10(blind[i]));
        float[] second = Vectors.of(blind.length, i -> 10 * Math.log10(knowing[i]));
        page.plot(
                "snr",
                "SNR, dB",
                "relative MSE, dB",
                decibels,
                new TreeMap<>(Map.of("twf", first, "signs known", second)));
        double slope = Line.through(decibels, first).slope();
        page.claim(
                "TWF's relative MSE falls with the SNR at the slope -1",
                Math.abs(slope + 1) < 0.1,
                "%.2f",
                slope);
        double gap = Vectors.mean(first) - Vectors.mean(second);
        page.claim(
                "It is within 3 dB of the likeliest object that knows the signs",
                gap < 3,
                "%.1f dB",
                gap);
    }

    /**
     * The ideal estimate of the lecture, which is told each sign. Its Poisson likelihood is convex.
     */
    private static float[] withSigns(Trial trial) {
        float[] y = trial.values();
        float[] matrix = Objects.requireNonNull(trial.arrays().get("matrix")).real();
        float[] x = trial.truth().real().clone();
        Vectors.normalise(x);
        float[] signs = trial.field(x);
        float[] best = x.clone();
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) -> {
                            float[] u = trial.field(at);
                            Arrays.fill(gradient, 0);
                            double loss = 0;
                            for (int i = 0; i < u.length; i++) {
                                loss +=
                                        u[i] * u[i]
                                                - y[i]
                                                - (y[i] == 0
                                                        ? 0
                                                        : 2
                                                                * y[i]
                                                                * Math.log(
                                                                        Math.signum(signs[i])
                                                                                * u[i]
                                                                                / Math.sqrt(y[i])));
                                Vectors.add(
                                        gradient,
                                        0,
                                        2 * (u[i] - y[i] / u[i]),
                                        matrix,
                                        i * at.length,
                                        at.length);
                            }
                            return loss;
                        },
                        best,
                        0.01 / y.length);
        for (int step = 0; step < 100; step++) {
            search.step();
        }
        return best;
    }
}
