package org.phaseless.instrument;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.Size;

/** The options of {@link FarField}. */
@Named(key = "fourier", summary = "One far-field diffraction pattern of an isolated object.")
public record FourierSetup(
        @Option(
                        help =
                                "Non-zero where the object may be, in its shape or the pattern's."
                                        + " Without it the support is found by shrink-wrap",
                        only = "reconstruct")
                @Nullable NdArray support,
        @Option(
                        help = "The width and height of a box that holds the object, such as 64x64",
                        only = "reconstruct")
                @Nullable Size size,
        @Option(help = "Where the pattern has zero frequency", initial = "auto", advanced = true)
                ZeroFrequency zeroFrequency,
        @Option(
                        help = "The pattern's side over the object's",
                        initial = "2",
                        min = 1,
                        max = 64,
                        only = "simulate")
                double oversampling)
        implements InstrumentSetup {
    @Override
    public Instrument build(Scene scene) {
        List<Axis> axes = scene.frame(1, "patterns");
        Grid object = scene.object() != null ? Grid.of(scene.object()) : Grid.of(axes);
        Grid pattern =
                scene.input() != null
                        ? Grid.of(axes)
                        : new Grid(
                                (int) Math.ceil(oversampling * object.height()),
                                (int) Math.ceil(oversampling * object.width()));
        if (object.height() > pattern.height() || object.width() > pattern.width()) {
            throw new BadInputException(
                    "The object is %d x %d, so larger than its pattern of %d x %d.",
                    object.height(), object.width(), pattern.height(), pattern.width());
        }
        NdArray.size(pattern.height(), pattern.width());
        List<Axis> frame =
                IntStream.range(0, 2)
                        .mapToObj(i ->
                                new Axis(
                                        axes.get(i).name(),
                                        i == 0 ? pattern.height() : pattern.width(),
                                        axes.get(i).step(),
                                        axes.get(i).unit()))
                        .map(axis -> scene.input() == null ? axis.reciprocal() : axis)
                        .toList();
        return new OpticalInstrument(
                new Microscope.Fourier(object, pattern, zeroFrequency.isCentred(scene, pattern)),
                scene.objectAxes(object, 0, 0),
                Operators.stackOf(1, frame),
                scene.complexObject());
    }
}
