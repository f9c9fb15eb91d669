package org.phaseless.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.detector.Camera;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.instrument.Sweep;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** Makes the measurements that an instrument would record of an image. */
@Named(
        key = "simulate",
        summary = "Makes the measurements that an instrument would record of an image.")
public record Simulate(
        @Option(
                        help =
                                "The object, real or complex. A leading extra axis means separate"
                                        + " images",
                        required = true,
                        setting = false)
                NdArray input,
        @Option(help = "What measures it", required = true) InstrumentSetup instrument,
        Camera camera,
        @Option(help = "Scale each image to unit norm first, as the paper does", initial = "false")
                boolean unitNorm,
        @Option(
                        help =
                                "File for the measurements: .tif or .npy. A matrix or masks that"
                                        + " are drawn go beside it, as NAME-matrix or NAME-masks",
                        advanced = true,
                        setting = false)
                @Nullable Path output,
        Execution execution)
        implements Command {

    @Override
    public void reserve(OutputFiles files) {
        files.reserveArray(output);
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        if (!Vectors.isFinite(input.vector(0, input.real().length)) || input.rank() == 0) {
            throw new BadInputException(
                    "The image to simulate from must be an array of finite values, without NaN.");
        }
        int rank = instrument.objectRank(input);
        // An instrument that takes grey images measures each colour by itself.
        NdArray objects =
                input.isColour() && rank == 2
                        ? input.moveAxis(input.rank() - 1, input.rank() - 3)
                        : input;
        List<Axis> outer = objects.axes().subList(0, objects.rank() - rank);
        List<Axis> object = objects.axes().subList(outer.size(), objects.rank());
        SplittableRandom random = new SplittableRandom(execution.seed());
        InstrumentSetup.Drawn drawn =
                instrument.completeAtRandom(object, input.isComplex(), random.split());
        Instrument built = drawn.setup().build(object, input.isComplex());
        List<Axis> axes = Recording.join(outer, built.measurementAxes());
        int count = NdArray.size(Axis.shape(axes)) / built.measurements();

        Sweep sweep = new Sweep(built);
        List<float[]> recorded = new ArrayList<>();
        for (int i = 0; i < count && !monitor.cancelled(); i++) {
            float[] x = objects.vector(i, built.pixels());
            if (unitNorm) {
                Vectors.normalise(x);
            }
            recorded.add(
                    camera.record(
                            sweep.forward(x, new float[built.fieldLength()]),
                            built.measurements(),
                            random));
            monitor.progress((i + 1.0) / count, "Simulating");
        }
        if (monitor.cancelled()) {
            throw new CancellationException();
        }
        Map<String, NdArray> images =
                new LinkedHashMap<>(Map.of("measurements", NdArray.stack(axes, recorded)));
        images.putAll(drawn.arrays());
        files.addArray(output, images.get("measurements"));
        return new Outcome(
                images, null, output == null ? List.of() : files.addBeside(output, drawn.arrays()));
    }
}
