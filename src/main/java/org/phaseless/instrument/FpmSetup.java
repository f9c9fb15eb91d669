package org.phaseless.instrument;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.Distances;
import org.phaseless.option.Length;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** The options of {@link LedScan}. */
@Named(
        key = "fpm",
        summary =
                "Fourier ptychography: one image under each LED of an array, which together resolve"
                        + " more than the objective does.")
public record FpmSetup(
        LightOptions light,
        @Option(
                        help =
                                "A table of the LEDs' numerical apertures, with the columns frame,"
                                        + " na_x and na_y")
                @Nullable NdArray leds,
        LedArray array,
        @Option(
                        help = "How far the specimen is out of focus, such as -55um; it is refined",
                        initial = "auto",
                        advanced = true)
                Distances defocus,
        @Option(
                        help =
                                "The pupil, if it is known: complex, with zero frequency at its"
                                        + " centre and a frame's frequencies across it",
                        advanced = true)
                @Nullable NdArray pupil,
        @Option(
                        help =
                                "The object's pixels for each of a frame's, along one side. By"
                                        + " default it is the least that holds all the LEDs' light",
                        min = 1,
                        max = 32,
                        advanced = true)
                @Nullable Integer upsampling,
        @Option(
                        help = "Larger frames are solved in tiles of this many pixels",
                        initial = "256",
                        min = 64,
                        advanced = true,
                        only = "reconstruct")
                int tile)
        implements InstrumentSetup {
    /** For a simulation from a calibrated image. */
    private static final int USUAL_UPSAMPLING = 4;

    @Override
    public Optional<Length> wavelength(Scene scene) {
        return Optional.of(light.wavelength());
    }

    @Override
    public Instrument build(Scene scene) {
        if (light.na() == null) {
            throw new BadInputException("The option 'na' is needed for this instrument.");
        }
        Microscope.Leds lamps = lamps(scene);
        float[][] middle = lamps.seenFrom(0, 0);
        List<Axis> axes = scene.frame(middle[0].length, "LEDs");
        boolean simulated = scene.input() == null;
        int asked =
                upsampling != null
                        ? upsampling
                        : simulated && light.pixelSize() == null
                                ? USUAL_UPSAMPLING
                                : !simulated && scene.object() != null
                                        ? Math.max(
                                                1,
                                                scene.object().getLast().size()
                                                        / axes.getLast().size())
                                        : 0;
        Light beam = light.on(axes, simulated ? Math.max(1, asked) : 1);
        int factor = checked(beam, middle, asked);
        Grid frame =
                simulated
                        ? new Grid(axes.getFirst().size() / factor, axes.getLast().size() / factor)
                        : Grid.of(axes);
        if (simulated
                && (frame.shorterSide() < 4
                        || frame.size() * factor * factor != Grid.of(axes).size())) {
            throw new BadInputException(
                    "Each side of the image must be a multiple of the 'upsampling', %d, and at"
                            + " least four times that.",
                    factor);
        }
        NdArray.size(frame.height(), factor, frame.width(), factor);
        Microscope.Fpm fpm =
                new Microscope.Fpm(
                        beam,
                        frame,
                        lamps,
                        factor,
                        defocus.isAuto() ? Double.NaN : defocus.exactly("defocus", 1)[0],
                        pupil == null ? null : Operators.plane("pupil", pupil),
                        new float[0],
                        light.margin(),
                        tile);
        return new OpticalInstrument(
                scene.saved().isEmpty()
                        ? fpm
                        : SavedGeometry.applied(fpm, scene.saved(), (_, _) -> 0),
                scene.objectAxes(
                        new Grid(frame.height() * factor, frame.width() * factor),
                        beam.pixel() / factor,
                        beam.pixel() / factor),
                Operators.stackOf(
                        middle[0].length,
                        Scene.of(null, false).objectAxes(frame, beam.pixel(), beam.pixel())),
                scene.complexObject());
    }

    private Microscope.Leds lamps(Scene scene) {
        if (scene.saved().isEmpty() && leds == null) {
            return array.leds();
        }
        float[][] table =
                leds != null && scene.saved().isEmpty()
                        ? Columns.apertures(leds)
                        : SavedGeometry.columns(scene.saved(), "leds", 0);
        return (_, _) -> table;
    }

    /** Returns the upsampling. */
    private static int checked(Light beam, float[][] apertures, int asked) {
        Quantiles radii =
                Quantiles.of(
                        Vectors.of(
                                apertures[0].length,
                                j -> Math.hypot(apertures[0][j], apertures[1][j])));
        if (radii.at(1) > beam.index()) {
            throw new BadInputException(
                    "One of the 'leds' has the numerical aperture %.3g, which is above the"
                            + " 'medium-index'; the table must hold sines of angles.",
                    radii.at(1));
        }
        if (beam.cutoff() > 0.55) {
            throw new BadInputException(
                    "The pixels are too large for this 'na' and 'wavelength': the 'pixel-size' must"
                            + " be at most %.3gum.",
                    beam.wavelength() / (2 * beam.na()));
        }
        int least = LedScan.upsamplingFor(beam, apertures);
        if (asked > 0 && asked < least) {
            throw new BadInputException(
                    "The LEDs' light needs an 'upsampling' of at least %d, not %d.", least, asked);
        }
        return Math.max(asked, least);
    }
}
