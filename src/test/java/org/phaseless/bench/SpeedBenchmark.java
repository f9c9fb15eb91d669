package org.phaseless.bench;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.phaseless.Fixtures;
import org.phaseless.api.Report;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;

/** Phaseless beside its peers, on the same freshly seeded files with the same threads. */
record SpeedBenchmark(Workbench bench, int threads) {
    private static final String MPRG = "mprg_tensorflow.py";

    SpeedBenchmark(Workbench bench) {
        this(bench, 0);
    }

    void run() {
        long seed =
                Long.parseLong(bench.argument("seed", "" + System.currentTimeMillis() % 100_000));
        System.out.println("seed=" + seed);
        Race.header();
        for (int count : bench.threads()) {
            new SpeedBenchmark(bench, count).all(seed);
        }
    }

    private void all(long seed) {
        digits(1, 1, seed);
        digits(1, 10, seed);
        digits(100, 1, seed);

        digits(100, 10, seed);
        for (int side : List.of(16, 32, 64)) {
            withoutPrior("real matrix, n = " + side * side, "matrix", false, seed, side, side);
            withoutPrior("complex matrix, n = " + side * side, "matrix", true, seed, side, side);
        }
        for (int[] size :
                new int[][] {{128, 128}, {512, 512}, {720, 960}, {1040, 1392}, {2048, 2048}}) {
            withoutPrior(
                    "coded, " + size[0] + " x " + size[1],
                    "coded zero-frequency=corner",
                    true,
                    seed,
                    size);
        }
        RealBenchmark real = new RealBenchmark(bench);
        scanning(
                "ptycho-star",
                real.star(true) + " response=intensity",
                "ptycho " + real.starFile(),
                0.115);
        scanning(
                "fpm-blood",
                real.blood("green") + " response=amplitude defocus=10um",
                "fpm " + real.bloodFile("green") + " " + real.leds("green") + " 0.532 10",
                0.105);
    }

    private void digits(int count, int restarts, long seed) {
        String work = "digits: %d, restarts: %d".formatted(count, restarts);
        if (!bench.wants(work)) {
            return;
        }
        DigitCases.Case one =
                DigitCases.measure(
                        new DigitCases(bench).digits(count),
                        "instrument=matrix unit-norm=true noise=0.01 response=amplitude rows=200"
                                + " seed="
                                + seed);
        String auto = save(one) + " prior=digits";
        String mprg = auto + " method=mprg restarts=" + restarts;
        Supplier<Workbench.Ended> peer =
                () ->
                        bench.peer(
                                "tensorflow",
                                threads,
                                MPRG,
                                "%s operator.npy input.npy out.npy --restarts %d --threads %d"
                                        .formatted(
                                                Workbench.ROOT.resolve("models/digits"),
                                                restarts,
                                                threads));
        Race race =
                new Race()
                        .add(MPRG, () -> solved(one, peer.get()))
                        .add(
                                "`mprg`, Java",
                                () -> warm(one, mprg, count > 1 ? " iterations=5" : ""));
        if (count > 1 && restarts > 1) {
            race.add("`auto`, Java", () -> warm(one, auto, ""))
                    .add("`auto`, command line", () -> cold(one, auto));
        }
        race.run(work, threads);
        if (count * restarts == 1) {
            new Race()
                    .add(MPRG, () -> whole(one, peer.get()))
                    .add(
                            "`mprg`, command line",
                            () -> whole(one, bench.commandLine("reconstruct", mprg)))
                    .add(
                            "`auto`, command line",
                            () -> whole(one, bench.commandLine("reconstruct", auto)))
                    .run("one digit, whole process", threads);
        }
    }

    private void withoutPrior(
            String work, String instrument, boolean complex, long seed, int... shape) {
        if (!bench.wants(work)) {
            return;
        }
        DigitCases.Case one =
                DigitCases.measure(
                        Fixtures.gaussian(complex, seed, shape),
                        "response=amplitude seed=" + seed + " instrument=" + instrument);
        String options =
                save(one) + " response=amplitude tolerance=0.00002 instrument=" + instrument;
        String files = instrument.split(" ")[0] + " operator.npy input.npy out.npy";
        long entries =
                one.arrays().values().stream()
                        .mapToLong(array -> array.real().length)
                        .max()
                        .orElseThrow();
        Race race =
                new Race()
                        .add(
                                "numpy_baseline.py",
                                () ->
                                        solved(
                                                one,
                                                bench.peer(
                                                        "numpy",
                                                        threads,
                                                        "numpy_baseline.py",
                                                        files)));
        if (complex && !bench.argument("torch", "").isEmpty()) {
            race.add(
                    "deepinv_peer.py",
                    () -> solved(one, bench.peer("torch", threads, "deepinv_peer.py", files)));
        }
        if (entries < (instrument.equals("matrix") ? 1e7 : 2e6)) {
            race.add("Java", () -> warm(one, options, ""));
        } else {
            race.add("command line", () -> cold(one, options));
        }
        race.run(work, threads);
    }

    private void scanning(String work, String options, String files, double goal) {
        if (!bench.wants(work)) {
            return;
        }
        String own = options + " tolerance=" + goal + " threads=" + threads;
        Fixtures.run("reconstruct", own, Map.of());
        new Race()
                .add(
                        "numpy_scanning.py",
                        () -> {
                            Workbench.Ended peer =
                                    bench.peer(
                                            "numpy",
                                            threads,
                                            "numpy_scanning.py",
                                            files + " " + goal);
                            return new Race.Lap(
                                    peer.lastNumber(),
                                    Double.parseDouble(peer.lines().getFirst().split(" ")[1]),
                                    peer.megabytes());
                        })
                .add(
                        "Java",
                        () -> {
                            Report report = Fixtures.run("reconstruct", own, Map.of()).report();
                            return new Race.Lap(report.seconds(), report.worst().residual(), 0);
                        })
                .run(work, threads);
    }

    /** Writes the files, and returns the options that name them. */
    private String save(DigitCases.Case one) {
        NdArray matrix = one.arrays().get("matrix");
        bench.save("input.npy", one.arrays().get("input"));
        bench.save(
                "operator.npy",
                matrix == null
                        ? one.arrays().get("masks")
                        : matrix.withAxes(
                                NdArray.unnamed(
                                        matrix.shape()[0],
                                        matrix.real().length / matrix.shape()[0])));
        return "%s=%s input=%s output=%s overwrite=true threads=%d"
                .formatted(
                        matrix == null ? "masks" : "instrument=matrix matrix",
                        bench.file("operator.npy"),
                        bench.file("input.npy"),
                        bench.file("out.npy"),
                        threads);
    }

    /** Times a run that follows others, which the further options may shorten. */
    private Race.Lap warm(DigitCases.Case one, String options, String shorter) {
        for (double spent = 0; spent < 2; ) {
            spent +=
                    Workbench.seconds(
                            () -> Fixtures.run("reconstruct", options + shorter, Map.of()));
        }
        return lap(one, Fixtures.run("reconstruct", options, Map.of()).report().seconds(), 0);
    }

    private Race.Lap cold(DigitCases.Case one, String options) {
        long megabytes =
                bench.commandLine("reconstruct", options + " report=report.json").megabytes();
        return lap(one, bench.reportedSeconds(), megabytes);
    }

    private Race.Lap solved(DigitCases.Case one, Workbench.Ended peer) {
        return lap(one, peer.lastNumber(), peer.megabytes());
    }

    private Race.Lap whole(DigitCases.Case one, Workbench.Ended process) {
        return lap(one, process.seconds(), process.megabytes());
    }

    private Race.Lap lap(DigitCases.Case one, double seconds, long megabytes) {
        double error = one.meanError(ArrayFiles.read(bench.file("out.npy")));
        Workbench.checked(() -> Files.deleteIfExists(bench.file("out.npy")));
        return new Race.Lap(seconds, error, megabytes);
    }
}
