package org.phaseless.instrument;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;
import org.phaseless.option.Distances;
import org.phaseless.option.Length;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** The options of {@link Propagation}. */
@Named(
        key = "focus",
        summary = "Images of the object at several distances from focus, or one in-line hologram.")
public record FocusSetup(
        LightOptions light,
        @Option(
                        help =
                                "How far the light has travelled from the object to each plane: a"
                                    + " list such as 100um,-20um, a range START:STEP:STOP, a"
                                    + " table's file, or auto to find the focus. By default it is"
                                    + " the stack's z calibration, with zero in the middle")
                @Nullable Distances distances,
        @Option(
                        help = "Images of the empty field, whose mean the input is divided by",
                        only = "reconstruct")
                @Nullable NdArray background,
        @Option(
                        help = "The numerical aperture of a lamp's condenser; 0 for a laser",
                        initial = "0",
                        min = 0,
                        advanced = true)
                double condenserNa,
        @Option(
                        help = "Take a stack's slices as separate holograms",
                        initial = "false",
                        advanced = true,
                        only = "reconstruct")
                boolean series)
        implements InstrumentSetup {
    @Override
    public Optional<Length> wavelength(Scene scene) {
        return Optional.of(light.wavelength());
    }

    @Override
    public Instrument build(Scene scene) {
        float[] z = planes(scene);
        List<Axis> axes = scene.frame(z.length, "distances");
        Light beam = light.on(axes, 1);
        if (condenserNa > 0.9 * beam.index() || condenserNa > beam.na()) {
            throw new BadInputException(
                    "The option 'condenser-na' is %s, but must be below the 'na' and well below the"
                            + " 'medium-index'.",
                    condenserNa);
        }
        boolean known = !scene.saved().isEmpty();
        boolean autofocus = !known && distances != null && distances.isAuto();
        if (scene.input() != null
                && !autofocus
                && IntStream.range(0, z.length).allMatch(j -> z[j] == 0)) {
            throw new BadInputException(
                    "The 'distances' are all zero, but an image in focus shows no phase.");
        }
        List<Axis> object = scene.objectAxes(Grid.of(axes), beam.pixel(), beam.pixel());
        return new OpticalInstrument(
                new Microscope.Focus(
                        beam,
                        condenserNa,
                        Grid.of(axes),
                        z,
                        autofocus,
                        light.margin(),
                        known
                                ? SavedGeometry.columns(scene.saved(), "drift", z.length)
                                : new float[0][]),
                object,
                Operators.stackOf(z.length, object),
                scene.complexObject());
    }

    private float[] planes(Scene scene) {
        NdArray input = scene.input();
        Optional<Axis> slices =
                input == null || series
                        ? Optional.empty()
                        : input.axes().stream()
                                .filter(axis -> axis.name().equals(Axis.Z) && axis.size() > 1)
                                .findFirst();
        if (!scene.saved().isEmpty()) {
            return SavedGeometry.part(scene.saved(), "distances", 0).real();
        }
        if (distances != null && !distances.isAuto()) {
            if (distances.micrometres().length == 1 && slices.isPresent()) {
                throw new BadInputException(
                        "The option 'distances' has one distance, but the stack has %d slices; give"
                                + " one for each, or the option 'series' if they are separate"
                                + " holograms.",
                        slices.get().size());
            }
            return distances.micrometres();
        }
        Optional<Length> step = slices.flatMap(Length::of);
        if (step.isPresent()) {
            int count = slices.orElseThrow().size();
            return Vectors.of(count, j -> (j - (count - 1) / 2.0) * step.get().micrometres());
        }
        if (distances == null || slices.isPresent()) {
            throw new BadInputException(
                    "The option 'distances' needs a length for each plane, as the input has no z"
                            + " calibration%s.",
                    distances == null
                            ? ""
                            : "; give the option 'series' if its slices are separate holograms");
        }
        return new float[1];
    }
}
