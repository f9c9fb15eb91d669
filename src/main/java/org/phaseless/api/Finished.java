package org.phaseless.api;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.joint.Solution;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;
import org.phaseless.method.Estimate;
import org.phaseless.method.Problem;

/**
 * One image's object at its final scale, with its verdict.
 *
 * @param grid the object's size, if the fit has settled it
 * @param lit how well each pixel is measured, up to about 1; empty if all are alike
 * @param misfit empty unless it is wanted
 * @param uncertainty the standard deviation of each pixel's samples; empty if the method did not
 *     sample
 * @param instrument the refined geometry
 */
record Finished(
        float[] x,
        @Nullable Grid grid,
        float[] lit,
        float[] misfit,
        float[] uncertainty,
        Assessment assessment,
        @Nullable ResponsePlot response,
        Map<String, NdArray> instrument) {
    static Finished of(
            Problem problem, Measurements image, @Nullable Estimate estimate, boolean withMisfit) {
        if (estimate == null
                || !(Vectors.norm(estimate.x()) > 0 && Vectors.norm(estimate.x()) < 1e18)) {
            return new Finished(
                    new float[problem.instrument().objectLength()],
                    null,
                    new float[0],
                    Vectors.filled(withMisfit ? image.size() : 0, Double.NaN),
                    new float[0],
                    Assessment.ofNoResult(image),
                    null,
                    Map.of());
        }
        float[] x = estimate.x();
        Solution solution = estimate.solution();
        if (solution != null) {
            return new Finished(
                    x,
                    solution.x().grid(),
                    solution.lit(),
                    withMisfit ? solution.misfit() : new float[0],
                    new float[0],
                    Assessment.of(solution, image),
                    solution.response(),
                    solution.findings().instrument());
        }
        problem.kind().project(x);
        double norm = Vectors.normalise(x);
        float[] amplitudes = problem.instrument().amplitudes(x);
        Misfit fit = new Misfit(image, amplitudes);
        // With few photons the roots of the counts are too low, but their energy is right.
        boolean counted =
                image.knownResponse()
                        && problem.prior().isSmoothing()
                        && problem.generator() == null;
        Vectors.scale(
                x,
                counted
                        ? Vectors.norm(image.values())
                                / (Vectors.norm(Vectors.product(amplitudes, image.used())) + 1e-30)
                        : fit.gain());
        float[] differences = Vectors.filled(withMisfit ? image.size() : 0, Double.NaN);
        fit.differences(differences);
        problem.instrument().suspicion(x).ifPresent(estimate.findings().doubts()::add);
        return new Finished(
                x,
                null,
                new float[0],
                differences,
                Vectors.of(
                        estimate.deviations().length,
                        i -> estimate.deviations()[i] * fit.gain() / norm),
                Assessment.of(estimate, fit, image, problem.prior().learnt() != null)
                        .with(estimate.findings()),
                fit.plot(),
                Map.of());
    }

    /** The object's axes. A scan whose axes were swapped has turned them. */
    static List<Axis> axes(List<Axis> nominal, List<Finished> all) {
        Set<Grid> grids =
                all.stream()
                        .map(Finished::grid)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet());
        if (grids.size() > 1
                || all.stream().mapToInt(image -> image.x.length).distinct().count() > 1) {
            throw new BadInputException(
                    "Some images fit the positions only with their axes swapped, and others do not;"
                            + " reconstruct them apart.");
        }
        return grids.stream()
                .findFirst()
                .map(grid ->
                        List.of(
                                nominal.getFirst().sized(grid.height()),
                                nominal.getLast().sized(grid.width())))
                .orElse(nominal);
    }
}
