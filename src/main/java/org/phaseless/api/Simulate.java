package org.phaseless.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.detector.Camera;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.instrument.Modes;
import org.phaseless.instrument.OpticalInstrument;
import org.phaseless.instrument.Scene;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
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
                                "Take the image as the phase of a transparent object, with so many"
                                        + " radians for each unit of its values",
                        advanced = true)
                @Nullable Double phaseScale,
        @Option(
                        help =
                                "How many images along the last extra axis are modes, whose"
                                        + " intensities add up",
                        initial = "1",
                        min = 1,
                        max = 64,
                        advanced = true)
                int rank,
        @Option(
                        help =
                                "File for the measurements: .tif or .npy. What is drawn goes beside"
                                        + " it, as NAME-matrix, NAME-masks, NAME-positions or"
                                        + " NAME-probe",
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
        int inner = instrument.objectRank(input);
        // An instrument that takes grey images measures each colour by itself.
        NdArray objects =
                asPhase(
                        input.isColour() && inner == 2
                                ? input.moveAxis(input.rank() - 1, input.rank() - 3)
                                : input);
        List<Axis> outer = objects.axes().subList(0, objects.rank() - inner);
        List<Axis> object = objects.axes().subList(outer.size(), objects.rank());
        SplittableRandom random = new SplittableRandom(execution.seed());
        InstrumentSetup.Drawn drawn =
                instrument.completeAtRandom(object, objects.isComplex(), random.split());
        if (rank > 1 && (outer.isEmpty() || outer.getLast().size() != rank)) {
            throw new BadInputException(
                    "With the 'rank' %d, the input needs an axis of that length before the"
                            + " object's, but it is %s.",
                    rank, NdArray.describe(input.shape()));
        }
        Instrument one = drawn.setup().build(Scene.of(object, objects.isComplex()));
        Instrument built = rank > 1 ? new Modes(one, rank) : one;
        // One hologram or pattern needs no axis for its frames.
        List<Axis> own = built.measurementAxes();
        List<Axis> axes =
                Recording.join(
                        outer.subList(0, outer.size() - (rank > 1 ? 1 : 0)),
                        one instanceof OpticalInstrument && own.getFirst().size() == 1
                                ? own.subList(1, 3)
                                : own);
        int count = NdArray.size(Axis.shape(axes)) / built.measurements();

        List<float[]> recorded = new ArrayList<>();
        for (int i = 0; i < count && !monitor.cancelled(); i++) {
            float[] x = objects.vector(i, built.pixels());
            if (unitNorm) {
                Vectors.normalise(x);
            }
            recorded.add(camera.record(built.field(x), built.measurements(), random));
            monitor.progress((i + 1.0) / count, "Simulating");
        }
        monitor.checkCancelled();
        Map<String, NdArray> images =
                new LinkedHashMap<>(Map.of("measurements", NdArray.stack(axes, recorded)));
        images.putAll(drawn.arrays());
        files.addArray(output, images.get("measurements"));
        return new Outcome(
                images, null, output == null ? List.of() : files.addBeside(output, drawn.arrays()));
    }

    private NdArray asPhase(NdArray image) {
        if (phaseScale == null) {
            return image;
        }
        if (image.isComplex()) {
            throw new BadInputException(
                    "The option 'phase-scale' needs a real image, and this one is complex.");
        }
        Plane field =
                new Plane(new Grid(1, image.real().length))
                        .setPhasors(phaseScale / (2 * Math.PI), image.real());
        return new NdArray(image.axes(), field.re(), field.im());
    }
}
