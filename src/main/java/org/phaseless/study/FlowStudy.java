package org.phaseless.study;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.math.Noise;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * The lecture's experiments on the course of a descent, with real Gaussian measurements at m = 10
 * n.
 */
record FlowStudy(Page page, boolean quick) {
    private static final String WF = "response=intensity method=wf";

    private int[] sizes() {
        return quick ? new int[] {50, 200, 500} : new int[] {50, 200, 500, 1000};
    }

    private Map<String, float[]> bySize(
            BiFunction<Trial, List<float[]>, float[]> series, String options) {
        Map<String, float[]> all = new LinkedHashMap<>();
        for (int n : sizes()) {
            Trial trial = Trial.gaussian(n, 10, n, "");
            all.put("n = " + n, series.apply(trial, trial.trace(options)));
        }
        return all;
    }

    private void plot(String name, String label, Map<String, float[]> series) {
        page.plot(
                name,
                "iteration",
                label,
                Line.steps(
                        series.values().stream()
                                .mapToInt(values -> values.length)
                                .max()
                                .orElseThrow()),
                series);
    }

    void wf() {
        Map<String, float[]> errors = bySize(Trial::errors, WF);
        plot("wf", Plots.LOG + "error", errors);
        IntSummaryStatistics steps =
                errors.values().stream()
                        .mapToInt(series -> Line.reaching(series, 1e-4))
                        .summaryStatistics();
        page.claim(
                "With the step 0.1, WF converges in a number of iterations that hardly grows with"
                        + " n",
                errors.values().stream().allMatch(series -> series[series.length - 1] <= 1e-4)
                        && steps.getMax() < 2 * steps.getMin(),
                "%d to %d iterations to 1e-4",
                steps.getMin(),
                steps.getMax());
    }

    void incoherence() {
        Map<String, float[]> levels =
                bySize(
                        (trial, iterates) ->
                                Vectors.of(
                                        iterates.size(),
                                        t -> {
                                            float[] u = trial.field(iterates.get(t));
                                            return Quantiles.of(Vectors.moduli(u, u)).at(1)
                                                    / Vectors.norm(iterates.get(t))
                                                    / Math.sqrt(Math.log(trial.pixels()));
                                        }),
                        WF + " start=truncated");
        plot("incoherence", "max |a.x| / sqrt(log n)", levels);
        double worst =
                levels.values().stream()
                        .mapToDouble(series -> Quantiles.of(series).at(1))
                        .max()
                        .orElseThrow();
        page.claim(
                "The iterates stay incoherent: their largest product with a row is under 3 sqrt(log"
                        + " n)",
                worst < 3,
                "%.2f at most",
                worst);
    }

    void stages() {
        Map<String, float[]> errors = bySize(Trial::errors, WF + " start=random");
        plot("stages", Plots.LOG + "error", errors);
        Map<String, float[]> signals = new LinkedHashMap<>();
        errors.forEach((name, series) ->
                signals.put(
                        name,
                        Vectors.of(
                                Math.min(80, series.length), t -> 1 - series[t] * series[t] / 2)));
        plot("stages-signal", Plots.LOG + "signal strength", signals);
        float[] largest = List.copyOf(errors.values()).getLast();
        int entered = Line.reaching(largest, 0.5);
        double logarithm = Math.log(sizes()[sizes().length - 1]);
        page.claim(
                "From a random start, stage 1 takes under 15 log n iterations",
                entered < 15 * logarithm,
                "%d iterations, or %.1f log n",
                entered,
                entered / logarithm);
        Line line = Line.ofLogarithms(largest, entered, largest.length);
        page.claim(
                "Stage 2 converges linearly",
                line.fit() > 0.98 && line.slope() < 0,
                "R^2 %.3f, a factor of %.3f in each step",
                line.fit(),
                Math.exp(line.slope()));
    }

    void saddles() {
        Map<String, float[]> counts = new LinkedHashMap<>();
        for (String method : List.of("wf", "perturbed-gd", "perturbed-agd", "trust-region")) {
            counts.put(
                    method,
                    Vectors.of(
                            sizes().length,
                            i ->
                                    Quantiles.of(
                                                    Vectors.of(
                                                            quick ? 3 : 9,
                                                            seed -> {
                                                                Trial trial =
                                                                        Trial.gaussian(
                                                                                sizes()[i],
                                                                                10,
                                                                                seed,
                                                                                "");
                                                                return Line.reaching(
                                                                        trial.errors(
                                                                                trial.trace(
                                                                                        "response=intensity"
                                                                                            + " start=random"
                                                                                            + " method="
                                                                                                + method)),
                                                                        1e-4);
                                                            }))
                                            .at(0.5)));
        }
        page.plot(
                "saddles",
                "n",
                "median iterations to 1e-4",
                Vectors.of(sizes().length, i -> sizes()[i]),
                counts);
        counts.forEach((method, series) ->
                page.claim(
                        method
                                + " needs far fewer iterations than generic theory allows: they"
                                + " grow more slowly than sqrt(n)",
                        series[series.length - 1] / series[0]
                                < Math.sqrt((double) sizes()[series.length - 1] / sizes()[0]),
                        "%.0f at n = %d, and %.0f at n = %d",
                        series[0],
                        sizes()[0],
                        series[series.length - 1],
                        sizes()[series.length - 1]));
    }

    void completion() {
        int n = 1000;
        int rank = 10;
        SplittableRandom random = new SplittableRandom(0);
        List<float[]> basis = new ArrayList<>();
        while (basis.size() < rank) {
            float[] column = Noise.gaussian(new float[n], random);
            basis.forEach(other -> Vectors.add(column, -Vectors.dot(column, other), other));
            Vectors.normalise(column);
            basis.add(column);
        }
        float[] truth = new float[n * n];
        basis.forEach(column ->
                IntStream.range(0, n)
                        .forEach(row -> Vectors.add(truth, row * n, column[row], column, 0, n)));
        float[] known =
                Vectors.of(
                        n * n,
                        i ->
                                new SplittableRandom(Math.min(i, i % n * n + i / n)).nextDouble()
                                                < 0.1
                                        ? truth[i]
                                        : Double.NaN);
        double[] norms = norms(truth, n);
        List<double[]> errors = new ArrayList<>();
        Trial.run(
                "complete",
                "rank=10 variant=plain step-size=0.2",
                Map.of("input", NdArray.of(known, n, n)),
                Trial.watching(iterate -> {
                    Vectors.add(iterate.real(), -1, truth);
                    errors.add(norms(iterate.real(), n));
                }));
        Map<String, float[]> series = new LinkedHashMap<>();
        List.of("Frobenius", "spectral", "largest entry")
                .forEach(name -> {
                    int k = series.size();
                    float[] relative = Vectors.of(errors.size(), t -> errors.get(t)[k] / norms[k]);
                    series.put(name, relative);
                    double fit = Line.ofLogarithms(relative, 5, relative.length).fit();
                    page.claim(
                            "Plain descent completes the matrix linearly, in the norm: " + name,
                            relative[relative.length - 1] < 1e-4 && fit > 0.95,
                            "%.1e after %d iterations, R^2 %.3f",
                            relative[relative.length - 1],
                            relative.length,
                            fit);
                });
        plot("completion", Plots.LOG + "relative error", series);
    }

    /** Of a symmetric matrix: Frobenius's norm, the spectral one, and the largest entry. */
    private static double[] norms(float[] matrix, int n) {
        float[] x = Noise.gaussian(new float[n], new SplittableRandom(0));
        double spectral = 0;
        for (int step = 0; step < 20; step++) {
            Vectors.copy(Vectors.of(n, row -> Vectors.dot(matrix, row * n, x, 0, n)), x);
            spectral = Vectors.normalise(x);
        }
        return new double[] {
            Vectors.norm(matrix),
            spectral,
            IntStream.range(0, matrix.length)
                    .mapToDouble(i -> Math.abs(matrix[i]))
                    .max()
                    .orElseThrow()
        };
    }
}
