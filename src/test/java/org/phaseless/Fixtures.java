package org.phaseless;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.phaseless.api.Outcome;
import org.phaseless.api.Runner;
import org.phaseless.api.Simulate;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Scene;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.option.Binder;
import org.phaseless.prior.Priors;

/** Data and helpers that many tests share. */
public final class Fixtures {
    private Fixtures() {}

    public static float[] gaussian(int size, long seed) {
        return Noise.gaussian(new float[size], new SplittableRandom(seed));
    }

    public static NdArray gaussian(boolean complex, long seed, int... shape) {
        int size = NdArray.size(shape);
        return new NdArray(
                NdArray.unnamed(shape),
                gaussian(size, seed),
                complex ? gaussian(size, ~seed) : null);
    }

    /** The first of the shipped test digits, count x 28 x 28. */
    public static NdArray digits(int count) {
        return NdArray.of(
                ArrayFiles.read(Priors.resource("samples/digits.npy")).vector(0, count * 784),
                count,
                28,
                28);
    }

    /** Returns |actual - expected| / |expected|. */
    public static double relativeError(float[] actual, float[] expected) {
        float[] difference = actual.clone();
        Vectors.add(difference, -1, expected);
        return Vectors.norm(difference) / Vectors.norm(expected);
    }

    /** The unit-norm error of each image in a stack of so many. */
    public static double[] errors(NdArray found, NdArray truth, int count) {
        int pixels = truth.real().length / count;
        return IntStream.range(0, count)
                .mapToDouble(i ->
                        Vectors.directionError(
                                found.vector(i, pixels),
                                truth.vector(i, pixels),
                                truth.isComplex()))
                .toArray();
    }

    /** Runs a command with options typed as key=value, and arrays in memory. */
    public static Outcome run(String command, String options, Map<String, NdArray> arrays) {
        return run(command, options, arrays, Monitor.NONE);
    }

    public static Outcome run(
            String command, String options, Map<String, NdArray> arrays, Monitor monitor) {
        Map<String, String> all = options(options);
        arrays.keySet().forEach(name -> all.putIfAbsent(name, "memory"));
        return Runner.run(command, all, arrays, monitor);
    }

    /** Reads key=value pairs with spaces between them. Of two with one key, the later wins. */
    public static Map<String, String> options(String text) {
        Map<String, String> all = new LinkedHashMap<>();
        Arrays.stream(text.split(" "))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> all.put(pair[0], pair[1]));
        return all;
    }

    /** Simulates an object, and returns the arrays that reconstruct then needs. */
    public static Map<String, NdArray> simulate(NdArray object, String options) {
        Map<String, NdArray> arrays =
                new HashMap<>(run("simulate", options, Map.of("input", object)).images());
        arrays.put("input", arrays.remove("measurements"));
        return arrays;
    }

    /** The intensities of an object behind a given matrix. */
    public static NdArray measure(NdArray object, NdArray matrix) {
        return run("simulate", "instrument=matrix", Map.of("input", object, "matrix", matrix))
                .images()
                .get("measurements");
    }

    public static void write(NdArray array, Path file) {
        OutputFiles files = new OutputFiles(false);
        files.addArray(file, array);
        files.write();
    }

    /** Unpacks an archive. Java's zips do not tell which files may be executed, so all may. */
    public static void unpack(Path archive, Path folder) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(candidate -> !candidate.isDirectory()).toList()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
                file.toFile().setExecutable(true);
            }
        }
    }

    /** An instrument with these options, and what they leave open drawn at random. */
    public static Instrument instrument(String setup, List<Axis> object, boolean complex) {
        Simulate job =
                Binder.bind(
                                Simulate.class,
                                options("input=x instrument=" + setup),
                                (_, _) -> gaussian(false, 0, 1))
                        .command();
        return job.instrument()
                .completeAtRandom(object, complex, new SplittableRandom(0))
                .setup()
                .build(Scene.of(object, complex));
    }
}
