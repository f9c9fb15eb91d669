package org.phaseless.bench;

import com.google.gson.JsonParser;
import ij.IJ;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.Fixtures;
import org.phaseless.Folders;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;

/** A benchmark's arguments, its scratch folder, and the processes that it runs there. */
final class Workbench implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("phaseless.root", "")).toAbsolutePath();

    /** What a process printed, how long it lived, and its peak resident memory, on Linux. */
    record Ended(List<String> lines, double seconds, long megabytes) {
        double lastNumber() {
            return Double.parseDouble(lines.getLast());
        }
    }

    @FunctionalInterface
    interface Work<T> {
        T get() throws IOException, InterruptedException;
    }

    private final Map<String, String> arguments;
    private final Path folder = checked(() -> Files.createTempDirectory("benchmark"));

    Workbench(List<String> pairs) {
        arguments =
                pairs.stream()
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    static <T> T checked(Work<T> work) {
        try {
            return work.get();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** The mean time of as many runs as fill a second, after as many more to warm up. */
    static double warmSeconds(Runnable work) {
        double mean = 0;
        for (int round = 0; round < 2; round++) {
            double total = 0;
            int count = 0;
            for (; total < 1 || count < 2; count++) {
                total += seconds(work);
            }
            mean = total / count;
        }
        return mean;
    }

    static void header(String... columns) {
        System.out.printf(
                "%n| %s |%n|%s%n", String.join(" | ", columns), "-|".repeat(columns.length));
    }

    String argument(String name, String otherwise) {
        return arguments.getOrDefault(name, otherwise);
    }

    Path data(String name) {
        return Path.of(argument("data", "data"), name).toAbsolutePath();
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    boolean wants(String row) {
        return Pattern.compile(argument("only", "")).matcher(row).find();
    }

    int[] threads() {
        return Arrays.stream(argument("threads", "1,2").split(","))
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    void save(String name, NdArray array) {
        OutputFiles files = new OutputFiles(true);
        files.addArray(file(name), array);
        files.write();
    }

    /** Runs a peer, in the Python that the argument of this name gives. */
    Ended peer(String python, int threads, String script, String words) {
        return python(
                python,
                threads,
                Path.of(argument("peers", "peers"), script).toAbsolutePath(),
                words);
    }

    Ended baseline(String python, int threads, String words) {
        return python(python, threads, ROOT.resolve("src/test/python/baselines.py"), words);
    }

    private Ended python(String python, int threads, Path script, String words) {
        return execute(
                threads,
                Stream.concat(
                                Stream.of(argument(python, "python3"), script.toString()),
                                Arrays.stream(words.split(" ")))
                        .toList());
    }

    Ended commandLine(String command, String options) {
        return execute(
                1,
                Stream.concat(
                                Stream.of(ROOT.resolve("bin/phaseless").toString(), command),
                                Fixtures.options(options).entrySet().stream()
                                        .map(option -> "--" + option))
                        .toList());
    }

    /** The time in the report that a command left in report.json. */
    double reportedSeconds() {
        return JsonParser.parseString(checked(() -> Files.readString(file("report.json"))))
                .getAsJsonObject()
                .get("seconds")
                .getAsDouble();
    }

    /** Runs a macro in ImageJ with the built plugin. */
    Ended macro(String text) {
        checked(() -> Files.writeString(file("run.ijm"), text));
        return execute(
                1,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-Djava.awt.headless=true",
                        "-Dplugins.dir=" + installation(),
                        "-cp",
                        IJ.class.getProtectionDomain().getCodeSource().getLocation().getPath(),
                        "ij.ImageJ",
                        "-batch",
                        file("run.ijm").toString()));
    }

    /** The folder into which the plugin is unpacked. */
    Path installation() {
        return checked(() -> {
            if (!Files.exists(file("plugins"))) {
                Fixtures.unpack(ROOT.resolve("target/phaseless-fiji.zip"), folder);
            }
            return folder;
        });
    }

    private Ended execute(int threads, List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectOutput(file("out.txt").toFile())
                        .redirectError(file("errors.txt").toFile());
        builder.environment().put("OMP_NUM_THREADS", "" + threads);
        return checked(() -> {
            long start = System.nanoTime();
            Process process = builder.start();
            long peak = 0;
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, peakKilobytes(process));
            }
            if (process.exitValue() != 0) {
                throw new IOException(command + " failed: " + Files.readString(file("errors.txt")));
            }
            return new Ended(
                    Files.readAllLines(file("out.txt")),
                    (System.nanoTime() - start) / 1e9,
                    peak / 1024);
        });
    }

    private static long peakKilobytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc", "" + process.pid(), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException _) {
            return 0;
        }
    }

    @Override
    public void close() {
        checked(() -> {
            Folders.delete(folder);
            return folder;
        });
    }
}
