package org.phaseless.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Light;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.method.Problem;
import org.phaseless.option.Distances;
import org.phaseless.option.Length;
import org.phaseless.option.Option;
import org.phaseless.option.Region;

/** Turns a complex result's phase into something to measure. */
public record PhaseOptions(
        @Option(
                        help =
                                "The unit of the phase channel: radians, nanometres of optical"
                                        + " path, or dry mass in pg/um^2",
                        initial = "rad",
                        advanced = true)
                Unit phaseUnit,
        @Option(
                        help =
                                "What is taken off the phase, so that its background is zero. With"
                                    + " focus, fpm and ptycho, auto is a plane if the background is"
                                    + " flat and else an offset",
                        initial = "auto",
                        advanced = true)
                Levelling.Mode level,
        @Option(
                        help =
                                "A rectangle of empty background to level on: x,y,width,height in"
                                        + " pixels of a frame, or for a far field of the result. In"
                                        + " Fiji it may be 'selection'. By default it is found",
                        advanced = true)
                @Nullable Region backgroundRoi,
        @Option(
                        help = "For dry mass: the refractive increment, in ml/g",
                        initial = "0.18",
                        min = 0.01,
                        max = 10,
                        advanced = true)
                double refractiveIncrement,
        @Option(
                        help =
                                "Distances to propagate the result to, such as -20um:2um:20um. The"
                                        + " stack goes beside the output, as NAME-refocused",
                        advanced = true)
                @Nullable Distances refocus) {
    /** The units of a phase. */
    public enum Unit {
        RAD,
        NM,
        DRY_MASS
    }

    /** Refuses, before the work, what could not be done with the result. */
    void check(Problem problem, Optional<Length> wavelength, List<Axis> axes, boolean selected) {
        if (selected && backgroundRoi != null) {
            throw new BadInputException(
                    "The options 'region' and 'background-roi' cannot be given together.");
        }
        if ((phaseUnit != Unit.RAD || refocus != null)
                && (wavelength.isEmpty() || !problem.kind().isComplex())) {
            throw new BadInputException(
                    "The option '%s' needs a complex object, and an instrument with a"
                            + " 'wavelength'.",
                    refocus != null ? "refocus" : "phase-unit");
        }
        if (refocus != null && (refocus.isAuto() || Length.of(axes.getLast()).isEmpty())) {
            throw new BadInputException(
                    "The option 'refocus' needs distances, and the object's 'pixel-size'.");
        }
        Grid grid = Grid.of(axes);
        NdArray.size(refocus == null ? 1 : refocus.micrometres().length, grid.size());
        if (backgroundRoi != null) {
            backgroundRoi.checkInside(
                    "background-roi",
                    grid.height() / factor(problem),
                    grid.width() / factor(problem));
        }
    }

    private static int factor(Problem problem) {
        return problem.microscope() instanceof Microscope.Fpm fpm ? fpm.upsampling() : 1;
    }

    /**
     * The result, levelled, with its unwrapped phase as a companion. It may add a doubt to an
     * assessment.
     */
    NdArray measured(
            NdArray result,
            Problem problem,
            Optional<Length> wavelength,
            List<float[]> lit,
            List<Assessment> assessments) {
        Microscope microscope = problem.microscope();
        boolean transmission = microscope != null && !(microscope instanceof Microscope.Fourier);
        if (!result.isComplex()
                || problem.search().rank() > 1
                || (!transmission && level == Levelling.Mode.AUTO && backgroundRoi == null)) {
            return result;
        }
        Grid grid = Grid.of(result.axes());
        List<Levelling> images =
                Parallel.map(
                        IntStream.range(0, lit.size()).boxed().toList(),
                        i ->
                                new Levelling(
                                        Plane.of(grid, result.vector(i, grid.size())), lit.get(i)));
        Levelling.apply(
                images,
                level,
                backgroundRoi == null ? null : backgroundRoi.times(factor(problem)),
                result.axes().stream().anyMatch(axis -> axis.name().equals(Axis.TIME)));
        for (int i = 0; i < images.size(); i++) {
            if (transmission
                    && !(microscope instanceof Microscope.Ptycho)
                    && images.get(i).isMostlyNegative()) {
                assessments.set(
                        i,
                        assessments
                                .get(i)
                                .doubting(
                                        "The phase is strongly negative, as for a bubble; for a"
                                                + " cell or a bead that means the "
                                                + (microscope instanceof Microscope.Focus
                                                        ? "distances"
                                                        : "LEDs' apertures")
                                                + " have the wrong sign."));
            }
        }
        NdArray phase =
                NdArray.stack(result.axes(), images.stream().map(Levelling::phase).toList());
        double path = wavelength.map(Length::micrometres).orElse(0.0) / (2 * Math.PI);
        Vectors.scale(
                phase.real(),
                switch (phaseUnit) {
                    case RAD -> 1;
                    case NM -> 1000 * path;
                    case DRY_MASS -> path / refractiveIncrement;
                });
        String unit =
                switch (phaseUnit) {
                    case RAD -> Details.RADIANS;
                    case NM -> "nm";
                    case DRY_MASS -> "pg/um^2";
                };
        return NdArray.stack(
                        result.axes(),
                        images.stream().map(image -> image.field().vector(true)).toList())
                .with(
                        Details.with(
                                Map.of(Details.PHASE, phase.with(new Details(0, unit, Map.of())))));
    }

    Optional<NdArray> refocused(NdArray result, Problem problem, Optional<Length> wavelength) {
        if (refocus == null) {
            return Optional.empty();
        }
        double index =
                problem.microscope() instanceof Microscope.Focus focus
                        ? focus.light().index()
                        : problem.microscope() instanceof Microscope.Fpm fpm
                                ? fpm.light().index()
                                : 1;
        Light light =
                new Light(
                        wavelength.orElseThrow().micrometres(),
                        Length.of(result.axes().getLast()).orElseThrow().micrometres(),
                        index,
                        index);
        Grid grid = Grid.of(result.axes());
        float[] z = refocus.micrometres();
        List<Axis> axes =
                new ArrayList<>(
                        result.axes().stream()
                                .map(axis ->
                                        axis.name().equals(Axis.Z)
                                                ? new Axis(Axis.TIME, axis.size())
                                                : axis)
                                .toList());
        boolean even =
                z.length > 1
                        && z[1] > z[0]
                        && IntStream.range(2, z.length)
                                .allMatch(j ->
                                        Math.abs((z[j] - z[j - 1]) / (z[1] - z[0]) - 1) < 1e-3);
        axes.add(
                axes.size() - 2,
                even ? new Axis(Axis.Z, z.length, z[1] - z[0], "um") : new Axis(Axis.Z, z.length));
        List<float[]> planes = new ArrayList<>();
        for (int i = 0; i < NdArray.size(Axis.shape(axes)) / grid.size() / z.length; i++) {
            DoubleFunction<Plane> propagator =
                    light.propagator(
                            Plane.of(grid, result.vector(i, grid.size()))
                                    .extended(grid.padded(grid.shorterSide() / 4)));
            planes.addAll(
                    Parallel.map(
                            IntStream.range(0, z.length).boxed().toList(),
                            j ->
                                    new Plane(grid)
                                            .cutFrom(propagator.apply(z[j]), 0, 0)
                                            .vector(true)));
        }
        return Optional.of(NdArray.stack(axes, planes));
    }
}
