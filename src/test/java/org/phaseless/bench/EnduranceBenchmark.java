package org.phaseless.bench;

import ij.IJ;
import java.awt.event.KeyEvent;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.phaseless.Fixtures;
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
            loop(32, 1000);
            loop(768, 40);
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
    private void loop(int side, int jobs) {
        Workbench.header("Jobs of " + side + " x " + side, "ImageJ's heap, MB", "Worker, MB");
        bench.macro(
                        ("for (i = 1; i <= %d; i++) { "
                                        + CALL
                                        + """
                                         if (i %% %d == 0) {
                                            call('java.lang.System.gc');
                                            worker = exec('sh', '-c', 'ps -o rss= -p $(pgrep -P $PPID java)');
                                            print('| ' + i + ' | ' + d2s(parseInt(IJ.currentMemory()) / 1e6, 1) + ' | ' + round(parseInt(String.trim(worker)) / 1024) + ' |');
                                        } }\
                                        """)
                                .formatted(jobs, coded(side, 6), jobs / 4))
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

    /** From Esc in ImageJ to the return of the macro's call, whatever the worker is doing. */
    private void cancel() {
        Workbench.header("Job", "Esc after, seconds", "Wait, seconds");
        System.setProperty(
                "phaseless.home", bench.installation().resolve("lib/phaseless").toString());
        RealBenchmark real = new RealBenchmark(bench);
        String large = coded(2048, 6);
        bench.save("many/1.npy", ArrayFiles.read(bench.file("input.npy")));
        Workbench.checked(() ->
                Files.writeString(
                        bench.file("many.json"),
                        "{\"instrument\": \"coded\", \"masks\": \"masks.npy\"}"));
        for (int delay : List.of(1, 4)) {
            escape("coded, 2048 x 2048", "reconstruct", large, delay);
            escape("fpm-blood", "reconstruct", real.blood("green"), delay);
            escape("ptycho-star", "reconstruct", real.star(false), delay);
            escape(
                    "train",
                    "train",
                    "kind=field images=%s output=%s"
                            .formatted(bench.data("nuclei/images"), bench.file("prior" + delay)),
                    4 * delay);
            escape(
                    "batch",
                    "batch",
                    "input=%s output=%s settings=%s"
                            .formatted(
                                    bench.file("many"),
                                    bench.file("done"),
                                    bench.file("many.json")),
                    delay);
        }
    }

    private static void escape(String name, String command, String options, int delay) {
        IJ.resetEscape();
        CompletableFuture.delayedExecutor(delay, TimeUnit.SECONDS)
                .execute(() -> IJ.setKeyDown(KeyEvent.VK_ESCAPE));
        double seconds =
                Workbench.seconds(() -> {
                    try {
                        org.phaseless.fiji.Phaseless.run(command, options);
                    } catch (CancellationException _) {
                        return;
                    }
                    throw new IllegalStateException(name + " ended before Esc.");
                });
        System.out.printf("| %s | %d | %.2f |%n", name, delay, seconds - delay);
    }
}
