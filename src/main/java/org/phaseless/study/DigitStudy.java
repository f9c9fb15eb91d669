package org.phaseless.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.image.Sheets;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Priors;

/** The experiments on digits of Liu, Wang and Liu (2022), with this project's own decoder. */
record DigitStudy(Page page, boolean quick) {
    private static final List<String> METHODS = List.of("mprs", "ppower", "step2", "appgd", "mprg");

    /** Equations 22 to 25. */
    private static final List<String> RESPONSES =
            List.of("amplitude", "noisy-field", "tanh", "square-sine");

    private Trial trial(int count, int rows, String response, double noise) {
        NdArray digits =
                NdArray.of(
                        ArrayFiles.read(Priors.resource("samples/digits.npy"))
                                .vector(0, count * 784),
                        count,
                        28,
                        28);
        return Trial.of(digits, count, rows, rows, "response=" + response + " noise=" + noise);
    }

    private Trial trial(int rows, String response, double noise) {
        return trial(quick ? 4 : 10, rows, response, noise);
    }

    private String options(String method) {
        return "method="
                + method
                + (method.equals("mprs")
                        ? " size=28x28"
                        : " prior=digits restarts=" + (quick ? 2 : 10))
                + (method.equals("appgd") ? " keep-scale=true" : "");
    }

    void measurements() {
        float[] sizes = quick ? new float[] {100, 200, 400} : new float[] {100, 200, 300, 400, 500};
        for (String response : RESPONSES) {
            compare(
                    "measurements-" + response,
                    response,
                    "m",
                    sizes,
                    m -> trial((int) m, response, 0.01));
        }
    }

    void noise() {
        float[] levels =
                quick ? new float[] {0.1f, 0.5f} : new float[] {0.01f, 0.05f, 0.1f, 0.2f, 0.5f};
        for (String response : RESPONSES) {
            compare(
                    "noise-" + response,
                    response,
                    "noise",
                    levels,
                    level -> trial(400, response, level));
        }
    }

    private void compare(
            String name,
            String response,
            String label,
            float[] along,
            DoubleFunction<Trial> trials) {
        Map<String, float[]> errors = new LinkedHashMap<>();
        List<NdArray> rows = new ArrayList<>();
        for (int i = 0; i < along.length; i++) {
            Trial trial = trials.apply(along[i]);
            rows = new ArrayList<>(List.of(trial.truth()));
            for (String method : Stream.concat(METHODS.stream(), Stream.of("auto")).toList()) {
                rows.add(trial.solve(options(method)));
                errors.computeIfAbsent(method, _ -> new float[along.length])[i] =
                        (float) Vectors.mean(trial.errors(rows.getLast()));
            }
        }
        page.plot(name, label, "error", along, errors);
        page.picture(
                name + "-images",
                grid(rows, rows.getFirst().shape()[0], new int[] {28, 28}),
                "At the last "
                        + label
                        + ": the truth, then "
                        + String.join(", ", errors.keySet())
                        + ".");
        ToDoubleFunction<String> mean =
                method -> Vectors.mean(Objects.requireNonNull(errors.get(method)));
        double ours = mean.applyAsDouble("mprg");
        page.claim(
                response + ": MPRS and PPower are worse than MPRG",
                Math.min(mean.applyAsDouble("mprs"), mean.applyAsDouble("ppower")) > ours,
                "%.2f and %.2f against %.2f",
                mean.applyAsDouble("mprs"),
                mean.applyAsDouble("ppower"),
                ours);
        double rival = Math.min(mean.applyAsDouble("step2"), mean.applyAsDouble("appgd"));
        boolean magnitudes = RESPONSES.indexOf(response) < 2;
        page.claim(
                response
                        + (magnitudes
                                ? ": MPRG is within a quarter of Step2 and APPGD"
                                : ": MPRG is at least 3% better than Step2 and APPGD"),
                ours < (magnitudes ? 1.25 : 0.97) * rival,
                "%.2f against %.2f and %.2f",
                ours,
                mean.applyAsDouble("step2"),
                mean.applyAsDouble("appgd"));
    }

    /** One row for each stack, with every image from its own least to its largest value. */
    static NdArray grid(List<NdArray> stacks, int count, int[] shape) {
        int pixels = NdArray.size(shape);
        List<float[]> images =
                stacks.stream()
                        .flatMap(stack ->
                                IntStream.range(0, count)
                                        .mapToObj(i -> {
                                            float[] image = stack.vector(i, pixels);
                                            Quantiles range = Quantiles.of(image);
                                            return Vectors.of(
                                                    pixels,
                                                    p ->
                                                            (image[p] - range.at(0))
                                                                    / (range.at(1)
                                                                            - range.at(0)
                                                                            + 1e-20));
                                        }))
                        .toList();
        return Sheets.of(
                NdArray.stack(NdArray.unnamed(images.size(), pixels), images).real(), shape, count);
    }

    void convergence() {
        int count = quick ? 4 : 10;
        Trial all = trial(count, 400, "amplitude", 0.1);
        float[] mean = new float[31];
        for (int i = 0; i < count; i++) {
            Trial one =
                    Trial.of(
                            NdArray.of(all.truth().vector(i, 784), 28, 28),
                            1,
                            400,
                            i,
                            "response=amplitude noise=0.1");
            Vectors.add(
                    mean,
                    1.0 / count,
                    Arrays.copyOfRange(
                            one.errors(one.trace("prior=digits method=mprg restarts=1")), 19, 50));
        }
        page.plot(
                "convergence",
                "iteration of step 2",
                Plots.LOG + "error",
                Line.steps(mean.length),
                Map.of("mprg", mean));
        Line line = Line.ofLogarithms(mean, 0, 21);
        page.claim(
                "The log of the error falls almost linearly in step 2's first 20 iterations",
                line.slope() < 0 && line.fit() > 0.9,
                "from %.2f to %.2f, R^2 %.2f",
                mean[0],
                mean[20],
                line.fit());
    }

    void rate() {
        float[] sizes =
                quick
                        ? new float[] {800, 400, 250, 150, 100}
                        : new float[] {1000, 700, 500, 400, 300, 200, 150, 100};
        float[] along = Vectors.of(sizes.length, i -> 1 / Math.sqrt(sizes[i]));
        Map<String, float[]> errors = new LinkedHashMap<>();
        for (double noise : new double[] {0, 0.1}) {
            float[] series =
                    Vectors.of(
                            sizes.length,
                            i -> trial((int) sizes[i], "amplitude", noise).error(options("mprg")));
            errors.put("noise " + noise, series);
            page.claim(
                    "With noise " + noise + ", the error is linear in 1/sqrt(m)",
                    Line.through(along, series).fit() > 0.9,
                    "R^2 %.2f",
                    Line.through(along, series).fit());
        }
        page.plot("rate", "1/sqrt(m)", "error", along, errors);
    }

    void variants() {
        float[] sizes = quick ? new float[] {200, 400} : new float[] {100, 200, 300, 400, 500};
        for (String response : List.of("tanh", "square-sine", "amplitude")) {
            boolean plain = response.equals("amplitude");
            Map<String, float[]> errors = new LinkedHashMap<>();
            for (String method : List.of("mprg", plain ? "prgan" : "mprg-fixed")) {
                errors.put(
                        method,
                        Vectors.of(
                                sizes.length,
                                i ->
                                        trial((int) sizes[i], response, plain ? 0 : 0.01)
                                                .error(options(method))));
            }
            page.plot("variants-" + response, "m", "error", sizes, errors);
            double[] means = errors.values().stream().mapToDouble(Vectors::mean).toArray();
            page.claim(
                    plain
                            ? "Without noise, prGAN and MPRG are within a quarter of each other"
                            : response + ": MPRG is at least 3% better than MPRGf",
                    plain
                            ? Math.abs(Math.log(means[0] / means[1])) < Math.log(1.25)
                            : means[0] < 0.97 * means[1],
                    "MPRG %.2f, the other %.2f",
                    means[0],
                    means[1]);
        }
    }

    void restarts() {
        Trial trial = trial(200, "amplitude", 0.01);
        int runs = quick ? 5 : 10;
        int rows = trial.values().length / trial.count();
        List<NdArray> found =
                IntStream.range(0, runs)
                        .mapToObj(seed ->
                                trial.solve("prior=digits method=mprg restarts=1 seed=" + seed))
                        .toList();
        ToDoubleBiFunction<Integer, Integer> correlation =
                (run, i) ->
                        Line.through(
                                        Vectors.moduli(
                                                trial.field(found.get(run).vector(i, 784)),
                                                new float[rows]),
                                        Arrays.copyOfRange(
                                                trial.values(), i * rows, (i + 1) * rows))
                                .fit();
        Map<String, float[]> errors = new LinkedHashMap<>();
        for (boolean honest : List.of(true, false)) {
            errors.put(
                    honest ? "chosen by the measurements" : "chosen with the truth",
                    Vectors.of(
                            runs,
                            most ->
                                    IntStream.range(0, trial.count())
                                            .mapToDouble(i ->
                                                    trial.errors(
                                                                    found.get(
                                                                            Vectors.order(
                                                                                    Vectors.of(
                                                                                            most
                                                                                                    + 1,
                                                                                            run ->
                                                                                                    honest
                                                                                                            ? -correlation
                                                                                                                    .applyAsDouble(
                                                                                                                            run,
                                                                                                                            i)
                                                                                                            : trial.errors(
                                                                                                                            found
                                                                                                                                    .get(
                                                                                                                                            run))[
                                                                                                                    i]))[
                                                                                    0]))[i])
                                            .average()
                                            .orElseThrow()));
        }
        page.plot("restarts", "restarts", "error", Vectors.of(runs, i -> i + 1), errors);
        double[] last = errors.values().stream().mapToDouble(series -> series[runs - 1]).toArray();
        page.claim(
                "The paper shows the best restart. Choosing without the truth loses under a tenth",
                last[0] < 1.1 * last[1],
                "%.2f against %.2f",
                last[0],
                last[1]);
    }
}
