package org.phaseless.bench;

import com.google.gson.JsonParser;
import ij.IJ;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.phaseless.Fixtures;
import org.phaseless.Folders;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.OutputFiles;

/**
 * Times Phaseless and a peer in turn, on the same files with the same threads, and takes the median
 * of three rounds. Each side's time is that of its solve, without start-up and loading.
 */
final class SpeedBenchmark {
    private static final int ROUNDS = 3;
    private static final int THREADS = 2;
    private static final Path ROOT =
            Path.of(System.getProperty("phaseless.root", "")).toAbsolutePath();

    /** Runs a solver that writes out.npy, and returns its seconds. */
    @FunctionalInterface
    private interface Contender {
        double run() throws IOException, InterruptedException;
    }

    private final DigitCases cases;
    private final Path peers;
    private final String python;
    private final Path folder = Files.createTempDirectory("benchmark");

    SpeedBenchmark(DigitCases cases, Path peers, String python) throws IOException {
        this.cases = cases;
        this.peers = peers.toAbsolutePath();
        this.python = python;
    }

    void run() throws IOException, InterruptedException {
        try {
            execute(
                    Path.of(System.getProperty("java.home"), "bin/jar").toString(),
                    "xf",
                    ROOT.resolve("target/phaseless-fiji.zip").toString());
            System.out.printf("| Work | Solver | Seconds | Error | Times faster |%n|-|-|-|-|-|%n");
            digits();
            withoutPrior(
                    "complex matrix, 6144 x 1024",
                    Fixtures.gaussian(true, 1, 32, 32),
                    "matrix",
                    "");
            withoutPrior(
                    "6 masks, 128 x 128",
                    Fixtures.gaussian(true, 1, 128, 128),
                    "coded",
                    " zero-frequency=corner");
            withoutPrior(
                    "6 masks, 512 x 512",
                    Fixtures.gaussian(true, 1, 512, 512),
                    "coded",
                    " zero-frequency=corner");
        } finally {
            Folders.delete(folder);
        }
    }

    private void digits() throws IOException, InterruptedException {
        DigitCases.Case one = DigitCases.measure(cases.digits(30), 200, "amplitude");
        String files = "instrument=matrix matrix=" + save(one);
        Map<String, Contender> contenders = new LinkedHashMap<>();
        contenders.put(
                "mprg_tensorflow.py",
                () ->
                        peer(
                                "mprg_tensorflow.py",
                                ROOT.resolve("models/digits").toString(),
                                "operator.npy",
                                "input.npy",
                                "out.npy",
                                "--restarts",
                                "10",
                                "--threads",
                                "" + THREADS));
        contenders.put(
                "`mprg`, command line", () -> commandLine(files + " prior=digits method=mprg"));
        contenders.put(
                "`mprg`, Java, warm",
                () -> warm(one, " prior=digits method=mprg", " iterations=5"));
        addFrontEnds(contenders, one, files, " prior=digits");
        compare("30 digits, m = 200", one, contenders);
    }

    private void withoutPrior(String name, NdArray truth, String instrument, String options)
            throws IOException, InterruptedException {
        DigitCases.Case one =
                DigitCases.measure(truth, "response=amplitude instrument=" + instrument + options);
        String files =
                "instrument="
                        + instrument
                        + (instrument.equals("coded") ? " masks=" : " matrix=")
                        + save(one);
        Map<String, Contender> contenders = new LinkedHashMap<>();
        contenders.put(
                "numpy_baseline.py",
                () ->
                        peer(
                                "numpy_baseline.py",
                                instrument,
                                "operator.npy",
                                "input.npy",
                                "out.npy"));
        addFrontEnds(contenders, one, files, " response=amplitude tolerance=0.00002" + options);
        compare(name, one, contenders);
    }

    private void addFrontEnds(
            Map<String, Contender> contenders, DigitCases.Case one, String files, String options) {
        contenders.put("`auto`, command line", () -> commandLine(files + options));
        contenders.put("`auto`, Java, warm", () -> warm(one, options, ""));
        contenders.put("`auto`, macro, warm, whole call", () -> macro(files + options));
    }

    /** Times a run that follows another, which the further options may shorten. */
    private double warm(DigitCases.Case one, String options, String shorter) {
        one.solve("threads=" + THREADS + options + shorter);
        return one.solve(
                        "threads="
                                + THREADS
                                + " overwrite=true output="
                                + folder.resolve("out.npy")
                                + options)
                .report()
                .seconds();
    }

    private String save(DigitCases.Case one) {
        NdArray matrix = one.arrays().get("matrix");
        OutputFiles files = new OutputFiles(true);
        files.addArray(folder.resolve("input.npy"), one.arrays().get("input"));
        files.addArray(
                folder.resolve("operator.npy"),
                matrix == null
                        ? one.arrays().get("masks")
                        : matrix.withAxes(
                                NdArray.unnamed(
                                        matrix.shape()[0],
                                        matrix.real().length / matrix.shape()[0])));
        files.write();
        return "operator.npy input=input.npy output=out.npy overwrite=true threads=" + THREADS;
    }

    /** The first contender is the peer. */
    private void compare(String work, DigitCases.Case one, Map<String, Contender> contenders)
            throws IOException, InterruptedException {
        Map<String, double[]> seconds = new LinkedHashMap<>();
        Map<String, Double> errors = new HashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (Map.Entry<String, Contender> contender : contenders.entrySet()) {
                Files.deleteIfExists(folder.resolve("out.npy"));
                seconds.computeIfAbsent(contender.getKey(), _ -> new double[ROUNDS])[round] =
                        contender.getValue().run();
                errors.put(
                        contender.getKey(),
                        one.meanError(ArrayFiles.read(folder.resolve("out.npy"))));
            }
        }
        seconds.values().forEach(Arrays::sort);
        double peer = seconds.values().iterator().next()[ROUNDS / 2];
        seconds.forEach((name, times) ->
                System.out.printf(
                        "| %s | %s | %.3g | %.2g | %.1f |%n",
                        work, name, times[ROUNDS / 2], errors.get(name), peer / times[ROUNDS / 2]));
    }

    private double peer(String script, String... arguments)
            throws IOException, InterruptedException {
        return Double.parseDouble(
                execute(
                                Stream.concat(
                                                Stream.of(python, peers.resolve(script).toString()),
                                                Stream.of(arguments))
                                        .toArray(String[]::new))
                        .getLast());
    }

    private double commandLine(String options) throws IOException, InterruptedException {
        Stream<String> words =
                Arrays.stream((options + " report=report.json").split(" "))
                        .map(option -> "--" + option);
        execute(
                Stream.concat(
                                Stream.of(ROOT.resolve("bin/phaseless").toString(), "reconstruct"),
                                words)
                        .toArray(String[]::new));
        return JsonParser.parseString(Files.readString(folder.resolve("report.json")))
                .getAsJsonObject()
                .get("seconds")
                .getAsDouble();
    }

    /** The last of four calls, which includes reading and writing the files. */
    private double macro(String options) throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("time.ijm"),
                "for (i = 0; i < 4; i++) { start = getTime();"
                        + " call('org.phaseless.fiji.Phaseless.run', 'reconstruct', '"
                        + options
                        + "'); print((getTime() - start) / 1000); }");
        return Double.parseDouble(
                execute(
                                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                                "-Djava.awt.headless=true",
                                "-Dplugins.dir=" + folder,
                                "-cp",
                                IJ.class
                                        .getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation()
                                        .getPath(),
                                "ij.ImageJ",
                                "-batch",
                                folder.resolve("time.ijm").toString())
                        .getLast());
    }

    private List<String> execute(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectError(folder.resolve("errors.txt").toFile());
        builder.environment().put("OMP_NUM_THREADS", "" + THREADS);
        Process process = builder.start();
        List<String> lines = process.inputReader().readAllLines();
        if (process.waitFor() != 0) {
            throw new IOException(
                    String.join(" ", command)
                            + " failed: "
                            + Files.readString(folder.resolve("errors.txt")));
        }
        return lines;
    }
}
