package org.phaseless.instrument;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.math.FrameLoss;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Ptychography: frame j is the unitary FFT of the probe times the object's patch j, or its Fresnel
 * image.
 */
public final class ProbeScan extends Scan {
    /** How far a position is expected to be off, in pixels. */
    private static final double SPREAD = 1;

    /**
     * What the camera records.
     *
     * @param centred whether a far-field pattern has zero frequency at its centre
     * @param fresnel the wavelength times the distance, in square pixels, in the near field; 0 in
     *     the far field
     */
    public record Recording(Grid frame, boolean centred, double fresnel) {}

    private final Recording recording;
    private final Parameter probe;
    private final @Nullable Plane transfer;

    private ProbeScan(Recording recording, Grid view, float[][] positions, Plane start) {
        super(
                view.padded(0),
                Window.corner(view),
                recording.frame,
                Window.spectrum(recording.frame, recording.centred),
                positions,
                SPREAD);
        this.recording = recording;
        probe = new Parameter(Parameter.Layout.IMAGE, start.vector(true), Double.POSITIVE_INFINITY);
        transfer =
                recording.fresnel == 0
                        ? null
                        : fresnel(recording.frame, recording.fresnel)
                                .scale(1 / Math.sqrt(recording.frame.size()));
    }

    /**
     * The object starts at the least row and column of the positions, rounded down, and covers
     * every patch.
     */
    public static ProbeScan of(Recording recording, float[][] positions, Plane probe) {
        float[][] moved =
                Arrays.stream(positions)
                        .map(given -> {
                            double first = Math.floor(range(given).getMin());
                            return Vectors.of(given.length, j -> given[j] - first);
                        })
                        .toArray(float[][]::new);
        return new ProbeScan(recording, viewOf(recording.frame, positions), moved, probe);
    }

    private static DoubleSummaryStatistics range(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(j -> values[j]).summaryStatistics();
    }

    /** The size of the object that a scan covers. */
    static Grid viewOf(Grid frame, float[][] positions) {
        int[] extent =
                Arrays.stream(positions)
                        .map(ProbeScan::range)
                        .mapToInt(range ->
                                (int)
                                        Math.min(
                                                1e9,
                                                Math.ceil(range.getMax())
                                                        - Math.floor(range.getMin())))
                        .toArray();
        Grid view = new Grid(extent[0] + frame.height(), extent[1] + frame.width());
        if ((double) view.height() * view.width()
                        > Math.min(1 << 28, 4.0 * positions[0].length * frame.size())
                || extent[0] + extent[1] < 4) {
            throw new BadInputException(
                    "The positions span %d x %d pixels, which is no scan for patches of %d x %d;"
                            + " they must be in pixels of the object.",
                    extent[0], extent[1], frame.height(), frame.width());
        }
        return view;
    }

    /** The transfer function of a distance, given as the wavelength times it in square pixels. */
    public static Plane fresnel(Grid grid, double area) {
        return Plane.phasors(grid, grid.spectrum((y, x) -> -area * (y * y + x * x) / 2));
    }

    public Recording recording() {
        return recording;
    }

    public Parameter probe() {
        return probe;
    }

    @Override
    public List<Parameter> geometry() {
        return List.of(probe, positions().getFirst(), positions().getLast());
    }

    @Override
    public float[] illumination() {
        float[] light = coverage(Plane.of(windowSize(), probe.values()).intensity());
        Vectors.scale(
                light, 1 / (Quantiles.of(light).at(0.9) + 1e-3 * Vectors.mean(light) + 1e-30));
        return light;
    }

    @Override
    boolean prepare(Plane x, Plane scanned, Plane moving) {
        scanned.set(x);
        moving.set(Plane.of(windowSize(), probe.values()))
                .scale(1 / Math.sqrt(windowSize().size()));
        return probe.isFree();
    }

    @Override
    void finish(Plane scanned, Plane moving, Plane gradient) {
        gradient.set(scanned);
        Vectors.copy(
                moving.scale(1 / Math.sqrt(windowSize().size())).vector(true), probe.gradient());
    }

    /**
     * One pass of stochastic gradient descent on x and the probe. Returns the loss that its batches
     * met.
     */
    public double descend(Plane x, int[] order, FrameLoss loss, double rate) {
        return descend(
                x,
                order,
                loss,
                rate,
                (scanned, moving) -> {
                    x.set(scanned);
                    Vectors.copy(
                            moving.scale(Math.sqrt(windowSize().size())).vector(true),
                            probe.values());
                });
    }

    @Override
    void transform(Plane field, boolean back) {
        if (back) {
            field.backward();
        } else {
            field.forward();
        }
    }

    @Override
    @Nullable Plane nearField() {
        return transfer;
    }
}
