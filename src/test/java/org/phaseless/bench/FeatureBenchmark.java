package org.phaseless.bench;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.OpticalInstrument;
import org.phaseless.instrument.Optics;
import org.phaseless.instrument.WholeInstrument;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;

/** Features that have no peer, each beside a baseline in Python. */
record FeatureBenchmark(Workbench bench) {
    private static final int STEPS = 50;

    void run() {
        Workbench.header(
                "Work", "Threads", "Milliseconds", "Baseline", "Milliseconds", "Times faster");
        for (int threads : bench.threads()) {
            for (String setup :
                    List.of(
                            "coded",
                            "fourier",
                            Specimens.FOCUS,
                            Specimens.FPM,
                            "ptycho probe-size=64")) {
                gradient(setup.replace("instrument=", ""), threads);
            }
            generator(threads);
            training(threads);
        }
        for (String method :
                List.of("wf", "twf", "taf", "raf", "perturbed-gd", "perturbed-agd", "mprs")) {
            flow(method);
        }
        completion();
        readers();
    }

    private void row(
            String work,
            int threads,
            DoubleSupplier own,
            String baseline,
            Supplier<Workbench.Ended> other) {
        if (bench.wants(work)) {
            double theirs = other.get().lastNumber();
            double seconds = own.getAsDouble();
            System.out.printf(
                    "| %s | %d | %.3g | %s | %.3g | %.2f |%n",
                    work, threads, 1000 * seconds, baseline, 1000 * theirs, theirs / seconds);
        }
    }

    /** The whole model, its loss and its adjoint, beside the FFTs alone. */
    private void gradient(String setup, int threads) {
        Instrument instrument = Fixtures.instrument(setup, Axis.ofPicture(384, 384), true);
        Optics optics =
                instrument instanceof OpticalInstrument optical
                        ? optical.microscope().nominal()
                        : WholeInstrument.of(instrument);
        Plane x = Plane.of(optics.grid(), Fixtures.gaussian(2 * optics.grid().size(), 1));
        Plane gradient = new Plane(optics.grid());
        int[] all = IntStream.range(0, optics.frames()).toArray();
        float[][] weights =
                Stream.generate(() -> Vectors.filled(optics.frame().size(), 1))
                        .limit(all.length)
                        .toArray(float[][]::new);
        CameraLoss loss =
                new CameraLoss(
                        new Frames(
                                optics.frame(),
                                optics.intensities(x.copy().scale(1.1)).toArray(float[][]::new),
                                weights),
                        1,
                        CameraCurve.INTENSITY);
        int[] frame = Axis.shape(instrument.measurementAxes());
        int count = frame.length == 3 ? frame[0] : 1;
        row(
                "gradient of `" + setup.split(" ")[0] + "`",
                threads,
                () ->
                        Parallel.withThreads(
                                threads,
                                () ->
                                        Workbench.warmSeconds(
                                                () -> optics.sweep(x, all, loss, gradient))),
                "%d FFTs of %d x %d"
                        .formatted(2 * count, frame[frame.length - 2], frame[frame.length - 1]),
                () ->
                        bench.baseline(
                                "numpy",
                                threads,
                                "fft %d %d %d"
                                        .formatted(
                                                count,
                                                frame[frame.length - 2],
                                                frame[frame.length - 1])));
    }

    private void generator(int threads) {
        for (int batch : List.of(1, 6)) {
            for (String python : List.of("tensorflow", "torch")) {
                row(
                        "DCGAN and its gradient, batch " + batch,
                        threads,
                        () ->
                                EngineBenchmark.seconds(
                                        bench.file("dcgan").toString(),
                                        EngineChoice.JAVA,
                                        batch,
                                        threads),
                        python,
                        () -> bench.baseline(python, threads, python + " " + batch));
            }
        }
    }

    private void flow(String method) {
        Supplier<DigitCases.Case> made =
                () -> DigitCases.measure(Fixtures.gaussian(false, 1, 1024), "instrument=matrix");
        row(
                "a step of `" + method + "`",
                1,
                () -> {
                    DigitCases.Case one = made.get();
                    IntToDoubleFunction time =
                            steps ->
                                    Workbench.warmSeconds(() ->
                                            one.solve(
                                                    "threads=1 response=intensity skip-check=true"
                                                            + " method="
                                                            + method
                                                            + " iterations="
                                                            + steps
                                                            + (method.equals("mprs")
                                                                    ? ""
                                                                    : " start=random"
                                                                            + " tolerance=0")));
                    return (time.applyAsDouble(STEPS + 1) - time.applyAsDouble(1)) / STEPS;
                },
                "2 products, 6144 x 1024",
                () -> bench.baseline("numpy", 1, "products 6144 1024"));
    }

    private void training(int threads) {
        IntToDoubleFunction time =
                epochs ->
                        bench.commandLine(
                                        "train",
                                        "images=%s output=prior%d-%d epochs=%<d threads=%2$d"
                                                .formatted(
                                                        bench.data(
                                                                "mnist/t10k-images-idx3-ubyte.gz"),
                                                        threads,
                                                        epochs))
                                .seconds();
        row(
                "an epoch of `train`, 9,000 digits",
                threads,
                () -> (time.applyAsDouble(11) - time.applyAsDouble(1)) / 10,
                "the same network in TensorFlow",
                () -> bench.baseline("tensorflow", threads, "train"));
    }

    private void completion() {
        row(
                "`complete`, 1000 x 1000, rank 10",
                1,
                () -> {
                    Map<String, NdArray> arrays =
                            Map.of("input", ArrayFiles.read(bench.file("holes.npy")));
                    return Workbench.warmSeconds(
                            () -> Fixtures.run("complete", "rank=10 threads=1", arrays));
                },
                "the same descent on sparse matrices",
                () -> bench.baseline("numpy", 1, "complete"));
    }

    private void readers() {
        for (String name : List.of("a.npy", "a.npz", "a.mat", "a.h5", "a.tif", "a.png", "a.csv")) {
            row(
                    "reading " + name.substring(1),
                    1,
                    () -> Workbench.warmSeconds(() -> ArrayFiles.read(bench.file(name))),
                    "Python's reader",
                    () -> bench.baseline("tensorflow", 1, "read " + name));
        }
    }
}
