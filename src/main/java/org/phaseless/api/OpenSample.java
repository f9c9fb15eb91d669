package org.phaseless.api;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.detector.Camera;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.CodedSetup;
import org.phaseless.instrument.MatrixSetup;
import org.phaseless.instrument.ZeroFrequency;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Priors;

/** Makes a small data set to try Phaseless on: measurements, their operator and the truth. */
@Named(
        key = "sample",
        summary =
                "Makes a small data set to try: measurements, their matrix or masks, and the"
                        + " truth.")
public record OpenSample(
        @Option(
                        help =
                                "digits: ten handwritten digits, 200 Gaussian measurements each"
                                    + " through an unknown response. cells: a complex object behind"
                                    + " six masks, with photon noise",
                        initial = "digits")
                Sample sample,
        @Option(
                        help =
                                "File for the measurements: .tif or .npy. The rest goes beside it,"
                                        + " as NAME-truth and NAME-matrix or NAME-masks",
                        advanced = true,
                        setting = false)
                @Nullable Path output,
        Execution execution)
        implements Command {

    /** The data sets. */
    public enum Sample {
        DIGITS,
        CELLS
    }

    private static final int DIGITS = 10;
    private static final int SIDE = 128;

    @Override
    public void reserve(OutputFiles files) {
        files.reserveArray(output);
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        Simulate simulation =
                switch (sample) {
                    case DIGITS ->
                            new Simulate(
                                    digits(),
                                    new MatrixSetup(null, 200, false),
                                    new Camera(Camera.Curve.TANH, 0.01, null),
                                    true,
                                    null,
                                    1,
                                    null,
                                    execution);
                    case CELLS ->
                            new Simulate(
                                    cells(),
                                    new CodedSetup(null, 6, ZeroFrequency.CENTRE),
                                    new Camera(Camera.Curve.INTENSITY, 0, 200.0),
                                    false,
                                    null,
                                    1,
                                    null,
                                    execution);
                };
        Map<String, NdArray> images =
                new LinkedHashMap<>(simulation.run(settings, monitor, files).images());
        images.put("truth", simulation.input());
        Map<String, NdArray> beside = new LinkedHashMap<>(images);
        files.addArray(output, beside.remove("measurements"));
        return new Outcome(
                images, null, output == null ? List.of() : files.addBeside(output, beside));
    }

    /** MNIST test digits (LeCun, Cortes and Burges), which the shipped prior has never seen. */
    private static NdArray digits() {
        NdArray all = ArrayFiles.read(Priors.resource("samples/digits.npy"));
        List<Axis> axes =
                Recording.join(
                        List.of(new Axis(Axis.Z, DIGITS)),
                        Axis.ofPicture(all.shape()[1], all.shape()[2]));
        return new NdArray(axes, all.vector(0, NdArray.size(Axis.shape(axes))), null);
    }

    /** Round, slightly absorbing cells, whose phase is their thickness and wraps at the largest. */
    private static NdArray cells() {
        double[][] cells = {{40, 44, 26}, {88, 80, 21}, {36, 98, 14}, {98, 28, 11}};
        float[] real = new float[SIDE * SIDE];
        float[] imaginary = new float[real.length];
        for (int i = 0; i < real.length; i++) {
            int row = i / SIDE;
            double thickness = 0;
            for (double[] cell : cells) {
                double relative = Math.hypot(i % SIDE - cell[0], row - cell[1]) / cell[2];
                thickness += cell[2] * Math.pow(Math.max(0, 1 - relative * relative), 1.5);
            }
            real[i] = (float) (Math.exp(-0.015 * thickness) * Math.cos(0.2 * thickness));
            imaginary[i] = (float) (Math.exp(-0.015 * thickness) * Math.sin(0.2 * thickness));
        }
        return new NdArray(
                Axis.ofPicture(SIDE, SIDE).stream()
                        .map(axis -> axis.calibrated(0.25, "um"))
                        .toList(),
                real,
                imaginary);
    }
}
