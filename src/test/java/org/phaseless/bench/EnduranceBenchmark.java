package org.phaseless.bench;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import org.phaseless.Fixtures;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;

/** What a front end adds to a job, and how jobs behave when they are many, large or cancelled. */
record EnduranceBenchmark(Workbench bench) {
    private static final String CALL =
            "verdict = call('org.phaseless.fiji.Phaseless.run', 'reconstruct', '%s');";

    void run() {
        if (bench.wants("interfaces")) {
            interfaces();
        }
        if (bench.wants("loop")) {
            loop();
        }
        if (bench.wants("frames")) {
            frames();
        }
        if (bench.wants("cancel")) {
            cancel();
        }
    }

    private String coded(int side, int patterns) {
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        Fixtures.gaussian(true, 1, side, side),
                        "instrument=coded patterns=" + patterns);
        arrays.forEach((name, array) -> bench.save(name + ".npy", array));
        return "instrument=coded response=intensity overwrite=true input=%s masks=%s output=%s"
                .formatted(bench.file("input.npy"), bench.file("masks.npy"), bench.file("out.npy"));
    }

    private void interfaces() {
        Workbench.header("Six masks", "Java", "Macro", "Command line", "Batch of 16, each");
        for (int side : List.of(128, 512)) {
            String options = coded(side, 6);
            int calls = side > 128 ? 4 : 40;
            double java =
                    Workbench.warmSeconds(() -> Fixtures.run("reconstruct", options, Map.of()));
            double macro =
                    bench.macro(
                                            ("for (i = 0; i < 2 * %d; i++) { if (i == %<d) start ="
                                                            + " getTime(); "
                                                            + CALL
                                                            + " } print((getTime() - start) /"
                                                            + " 1000);")
                                                    .formatted(calls, options))
                                    .lastNumber()
                            / calls;
            double process =
                    bench.commandLine("reconstruct", options + " report=report.json").seconds();
            for (int i = 0; i < 16; i++) {
                bench.save(
                        "in" + side + "/" + i + ".npy", ArrayFiles.read(bench.file("input.npy")));
            }
            double batch =
                    bench.commandLine(
                                            "batch",
                                            "input=in%d output=out%<d settings=report.json"
                                                    .formatted(side))
                                    .seconds()
                            / 16;
            System.out.printf(
                    "| %d x %<d | %.3f | %.3f | %.2f | %.2f |%n",
                    side, java, macro, process, batch);
        }
    }

    /** The host's heap after a collection, and the worker's resident memory. */
    private void loop() {
        Workbench.header("Jobs", "ImageJ's heap, MB", "Worker, MB");
        bench.macro(
                        ("for (i = 1; i <= 1000; i++) { "
                                        + CALL
                                        + """
                                         if (i %% 250 == 0) {
                                            call('java.lang.System.gc');
                                            worker = exec('sh', '-c', 'ps -o rss= -p $(pgrep -P $PPID java)');
                                            print('| ' + i + ' | ' + d2s(parseInt(IJ.currentMemory()) / 1e6, 1) + ' | ' + round(parseInt(String.trim(worker)) / 1024) + ' |');
                                        } }\
                                        """)
                                .formatted(coded(32, 6)))
                .lines()
                .forEach(System.out::println);
    }

    private void frames() {
        Workbench.header("Masks, 256 x 256", "Seconds", "Peak MB");
        for (int patterns : List.of(8, 80)) {
            Workbench.Ended ended = bench.commandLine("reconstruct", coded(256, patterns));
            System.out.printf("| %d | %.1f | %d |%n", patterns, ended.seconds(), ended.megabytes());
        }
    }

    /** A job ends when it next asks its monitor, so the longest silence is the longest wait. */
    private void cancel() {
        Workbench.header("Job", "Longest wait for a cancel, seconds");
        RealBenchmark real = new RealBenchmark(bench);
        Map.of(
                        "coded, 1024 x 1024",
                        coded(1024, 6),
                        "fpm-blood",
                        real.blood("green"),
                        "ptycho-star",
                        real.star(false))
                .forEach((name, options) -> {
                    AtomicLong asked = new AtomicLong(System.nanoTime());
                    LongAccumulator longest = new LongAccumulator(Math::max, 0);
                    Fixtures.run(
                            "reconstruct",
                            options,
                            Map.of(),
                            new Monitor() {
                                @Override
                                public void progress(double fraction, String stage) {}

                                @Override
                                public boolean cancelled() {
                                    long now = System.nanoTime();
                                    longest.accumulate(now - asked.getAndSet(now));
                                    return false;
                                }
                            });
                    System.out.printf("| %s | %.2f |%n", name, longest.get() / 1e9);
                });
    }
}
