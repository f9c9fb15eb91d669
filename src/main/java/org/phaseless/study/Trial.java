package org.phaseless.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.phaseless.Monitor;
import org.phaseless.api.Outcome;
import org.phaseless.api.Runner;
import org.phaseless.image.NdArray;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;

/**
 * An object and its simulated measurements. Solvers get only the measurements; the truth scores
 * them afterwards.
 */
record Trial(NdArray truth, int count, Map<String, NdArray> arrays) {
    /** Through a Gaussian matrix. The options are key=value, with spaces between them. */
    static Trial of(NdArray truth, int count, int rows, long seed, String options) {
        Map<String, NdArray> made =
                run(
                                "simulate",
                                "unit-norm=true rows=" + rows + " seed=" + seed + " " + options,
                                Map.of("input", truth),
                                Monitor.NONE)
                        .images();
        return new Trial(
                truth,
                count,
                Map.of(
                        "input",
                        Objects.requireNonNull(made.get("measurements")),
                        "matrix",
                        Objects.requireNonNull(made.get("matrix"))));
    }

    /** A real Gaussian vector of length n. */
    static Trial gaussian(int n, double ratio, long seed, String options) {
        return of(
                NdArray.of(Noise.gaussian(new float[n], new SplittableRandom(~seed)), n),
                1,
                (int) Math.round(ratio * n),
                seed,
                options);
    }

    static Outcome run(
            String command, String options, Map<String, NdArray> arrays, Monitor monitor) {
        Map<String, String> all =
                new LinkedHashMap<>(
                        command.equals("complete") ? Map.of() : Map.of("instrument", "matrix"));
        arrays.keySet().forEach(name -> all.put(name, name));
        // A prior's path may hold spaces, so a space separates only where a key follows.
        Arrays.stream(options.strip().split(" +(?=[a-z-]+=)"))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> all.put(pair[0], pair[1]));
        return Runner.run(command, all, arrays, monitor);
    }

    NdArray solve(String options) {
        return Objects.requireNonNull(
                run("reconstruct", "skip-check=true " + options, arrays, Monitor.NONE)
                        .images()
                        .get("result"));
    }

    /** A monitor that shows each iterate to a reader. */
    static Monitor watching(Consumer<NdArray> reader) {
        return new Monitor() {
            @Override
            public void progress(double fraction, String stage) {}

            @Override
            public void preview(Supplier<NdArray> picture, double residual) {
                reader.accept(picture.get());
            }
        };
    }

    /** The iterates of one image's first run. */
    List<float[]> trace(String options) {
        List<float[]> iterates = new ArrayList<>();
        run(
                "reconstruct",
                "skip-check=true " + options,
                arrays,
                watching(x -> iterates.add(x.real())));
        return iterates;
    }

    int pixels() {
        return truth.real().length / count;
    }

    float[] errors(NdArray found) {
        return Vectors.of(
                count,
                i ->
                        Vectors.directionError(
                                found.vector(i, pixels()), truth.vector(i, pixels()), false));
    }

    float[] errors(List<float[]> iterates) {
        return Vectors.of(
                iterates.size(),
                t -> Vectors.directionError(iterates.get(t), truth.vector(0, pixels()), false));
    }

    double error(String options) {
        return Vectors.mean(errors(solve(options)));
    }

    /** The matrix times a vector. */
    float[] field(float[] x) {
        float[] matrix = Objects.requireNonNull(arrays.get("matrix")).real();
        return Vectors.of(
                matrix.length / x.length, i -> Vectors.dot(matrix, i * x.length, x, 0, x.length));
    }

    float[] values() {
        return Objects.requireNonNull(arrays.get("input")).real();
    }
}
