package org.phaseless.instrument;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Noise;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.option.Length;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/**
 * The options of {@link ProbeScan}. What a CXI file says of the geometry stands in for those that
 * are left out.
 */
@Named(
        key = "ptycho",
        summary =
                "Ptychography: one diffraction pattern for each position of a probe that scans the"
                        + " object.")
public record PtychoSetup(
        @Option(
                        help =
                                "The row and the column at which each frame's patch starts, in the"
                                    + " object's pixels. A CXI file has its own, and a simulation"
                                    + " draws them")
                @Nullable NdArray positions,
        @Option(
                        help =
                                "A first guess at the probe, the size of a frame. Without one it is"
                                        + " estimated, and a simulation draws one")
                @Nullable NdArray probe,
        @Option(
                        help =
                                "The light's wavelength in vacuum, for the pixel size and the near"
                                        + " field",
                        advanced = true)
                @Nullable Length wavelength,
        @Option(help = "The distance from the specimen to the detector", advanced = true)
                @Nullable Length detectorDistance,
        @Option(help = "The size of the detector's pixels", advanced = true)
                @Nullable Length detectorPixel,
        @Option(
                        help =
                                "The size of the object's pixels, where the detector's geometry"
                                        + " does not give it",
                        advanced = true)
                @Nullable Length pixelSize,
        @Option(
                        help =
                                "The distance from the beam's focus to the specimen. It selects the"
                                        + " near field",
                        advanced = true)
                @Nullable Length focusDistance,
        @Option(
                        help = "Where a far-field pattern has zero frequency",
                        initial = "auto",
                        advanced = true)
                ZeroFrequency zeroFrequency,
        @Option(
                        help = "The side of the probe that is drawn, in pixels",
                        initial = "32",
                        min = 8,
                        only = "simulate")
                int probeSize)
        implements InstrumentSetup {
    /** The step of a drawn scan, as a share of the probe's side. */
    private static final double STEP = 0.17;

    @Override
    public Optional<Length> wavelength(Scene scene) {
        return length(wavelength, scene, "wavelength");
    }

    private static Optional<Length> length(@Nullable Length given, Scene scene, String name) {
        return Optional.ofNullable(given)
                .or(() -> scene.attached(name).map(value -> new Length(value.real()[0])));
    }

    @Override
    public Instrument build(Scene scene) {
        boolean known = !scene.saved().isEmpty();
        NdArray table =
                known
                        ? SavedGeometry.part(scene.saved(), "positions", 0)
                        : positions != null
                                ? positions
                                : scene.attached("positions")
                                        .orElseThrow(() ->
                                                new BadInputException(
                                                        "The option 'positions' is needed, unless"
                                                            + " the input is a CXI file that has"
                                                            + " them."));
        int count = Columns.positions(table, 1)[0].length;
        Plane start =
                known
                        ? Operators.plane("probe", SavedGeometry.part(scene.saved(), "probe", 0))
                        : probe == null ? null : Operators.plane("probe", probe);
        Grid frame =
                scene.input() == null && start != null
                        ? start.grid()
                        : Grid.of(scene.frame(count, "positions"));
        if (start != null && !start.grid().equals(frame)) {
            throw new BadInputException(
                    "The probe is %d x %d, but a frame is %d x %d.",
                    start.grid().height(), start.grid().width(), frame.height(), frame.width());
        }
        double height = pixel(scene, frame.height(), "pixel-height");
        double width = pixel(scene, frame.width(), "pixel-width");
        float[][] places = {
            Columns.positions(table, height)[0], Columns.positions(table, width)[1]
        };
        ProbeScan.Recording recording =
                new ProbeScan.Recording(
                        frame,
                        focusDistance == null && zeroFrequency.isCentred(scene, frame),
                        fresnel(scene, width));
        Grid view = ProbeScan.viewOf(frame, places);
        return new OpticalInstrument(
                new Microscope.Ptycho(recording, places, start, known),
                scene.objectAxes(view, height, width),
                Operators.stackOf(count, Axis.ofPicture(frame.height(), frame.width())),
                scene.complexObject());
    }

    /** The object's pixel along one axis, or 0 if it is not known. */
    private double pixel(Scene scene, int side, String name) {
        double detector = length(detectorPixel, scene, name).map(Length::micrometres).orElse(0.0);
        double distance =
                length(detectorDistance, scene, "distance").map(Length::micrometres).orElse(0.0);
        if (pixelSize != null || detector == 0 || distance == 0) {
            return pixelSize == null ? 0 : pixelSize.micrometres();
        }
        return focusDistance != null
                ? detector / (1 + distance / focusDistance.micrometres())
                : wavelength(scene)
                        .map(light -> light.micrometres() * distance / (side * detector))
                        .orElse(0.0);
    }

    /**
     * By the Fresnel scaling theorem, a cone of light is a parallel beam with a magnified image and
     * a shorter distance.
     */
    private double fresnel(Scene scene, double pixel) {
        Optional<Length> distance = length(detectorDistance, scene, "distance");
        if (focusDistance == null) {
            return 0;
        }
        if (pixel == 0 || distance.isEmpty() || wavelength(scene).isEmpty()) {
            throw new BadInputException(
                    "The near field needs the options 'wavelength', 'detector-distance', and"
                            + " 'detector-pixel' or 'pixel-size'.");
        }
        return wavelength(scene).orElseThrow().micrometres()
                / (1 / distance.get().micrometres() + 1 / focusDistance.micrometres())
                / (pixel * pixel);
    }

    @Override
    public Drawn completeAtRandom(
            List<Axis> object, boolean complexObject, RandomGenerator random) {
        Map<String, NdArray> drawn = new LinkedHashMap<>();
        NdArray beam = probe != null ? probe : drawnProbe(random);
        Grid frame = Operators.plane("probe", beam).grid();
        Grid whole = Grid.of(object);
        if (whole.height() <= frame.height() || whole.width() <= frame.width()) {
            throw new BadInputException(
                    "The image must be larger than the probe, which is %d x %d.",
                    frame.height(), frame.width());
        }
        NdArray places =
                positions != null
                        ? positions
                        : drawnScan(
                                whole.height() - frame.height(),
                                whole.width() - frame.width(),
                                STEP * frame.shorterSide(),
                                random);
        if (positions == null) {
            drawn.put("positions", places);
        }
        if (probe == null) {
            drawn.put("probe", beam);
        }
        return new Drawn(
                new PtychoSetup(
                        places,
                        beam,
                        wavelength,
                        detectorDistance,
                        detectorPixel,
                        pixelSize,
                        focusDistance,
                        zeroFrequency,
                        probeSize),
                drawn);
    }

    /**
     * A disc that is out of focus, with some aberration. In the near field it fills the frame,
     * behind a diffuser.
     */
    private NdArray drawnProbe(RandomGenerator random) {
        NdArray.size(probeSize, probeSize);
        Grid grid = new Grid(probeSize, probeSize);
        float[] radii =
                grid.fill(
                        (y, x) -> Math.hypot(y - probeSize / 2.0, x - probeSize / 2.0) / probeSize);
        float[] rough =
                grid.blurred(
                        Noise.gaussian(new float[grid.size()], random),
                        focusDistance == null ? probeSize / 12.0 : 1.5);
        Vectors.scale(
                rough, (focusDistance == null ? 0.05 : 0.1) * probeSize / Vectors.norm(rough));
        Vectors.add(
                rough, focusDistance == null ? probeSize / 4.0 : 0, Vectors.product(radii, radii));
        Plane beam =
                Plane.phasors(grid, rough)
                        .weigh(
                                Vectors.of(
                                        radii.length,
                                        i ->
                                                Math.exp(
                                                        -Math.pow(
                                                                radii[i]
                                                                        / (focusDistance == null
                                                                                ? 0.28
                                                                                : 0.42),
                                                                8))));
        return new NdArray(Axis.ofPicture(probeSize, probeSize), beam.re(), beam.im());
    }

    /** A raster with jitter, as a regular one would leave a periodic pattern undetermined. */
    private static NdArray drawnScan(int height, int width, double step, RandomGenerator random) {
        int[] counts = {2 + (int) (height / step), 2 + (int) (width / step)};
        int[] spans = {height, width};
        float[] pairs =
                Vectors.of(
                        NdArray.size(counts[0], counts[1], 2),
                        i -> {
                            int axis = i % 2;
                            int index = axis == 0 ? i / 2 / counts[1] : i / 2 % counts[1];
                            boolean corner = i < 2 || i >= 2 * counts[0] * counts[1] - 2;
                            return Math.clamp(
                                    (index + (corner ? 0 : random.nextDouble(-0.35, 0.35)))
                                            * spans[axis]
                                            / (counts[axis] - 1),
                                    0,
                                    spans[axis]);
                        });
        return NdArray.of(pairs, pairs.length / 2, 2);
    }
}
