package org.phaseless.method;

import java.util.List;
import java.util.Objects;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Microscope;
import org.phaseless.joint.PatternSolver;
import org.phaseless.joint.Projections;
import org.phaseless.joint.Solution;
import org.phaseless.math.Parallel;
import org.phaseless.option.Option;
import org.phaseless.option.Schema;

/** The options that the projection methods share. */
public record PatternSearch(
        @Option(
                        help = "Random starts, of which the best are aligned and averaged",
                        initial = "16",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(help = "Steps from each start", initial = "1000", min = 1, advanced = true)
                int iterations,
        @Option(
                        help =
                                "Whether the support follows the object. By default both are tried,"
                                        + " unless a support is given",
                        initial = "auto",
                        advanced = true)
                ShrinkWrap shrinkWrap) {
    /** Whether to use shrink-wrap. */
    public enum ShrinkWrap {
        AUTO,
        ON,
        OFF
    }

    static void check(Method method, Problem problem) {
        if (problem.search().rank() == 1 && !(problem.microscope() instanceof Microscope.Fourier)) {
            throw new BadInputException(
                    "The method '%s' needs the instrument 'fourier', whose measurements it can"
                            + " project onto.",
                    Schema.key(method.getClass()));
        }
        problem.search().refuse("'" + Schema.key(method.getClass()) + "'", true);
        problem.prior().requireNone(Schema.key(method.getClass()), true);
    }

    List<Estimate> solve(
            Projections.Rule rule,
            double beta,
            Problem problem,
            List<Measurements> images,
            Progress progress) {
        PatternSolver.Plan plan =
                new PatternSolver.Plan(
                        rule,
                        beta,
                        restarts,
                        iterations,
                        shrinkWrap == ShrinkWrap.AUTO ? null : shrinkWrap == ShrinkWrap.ON);
        return Parallel.map(
                images,
                image ->
                        Estimate.of(
                                solve(plan, problem, image, progress.part(1.0 / images.size())),
                                problem.kind()));
    }

    static Solution solve(
            PatternSolver.Plan plan, Problem problem, Measurements image, Progress progress) {
        Solution solution =
                new PatternSolver(
                                (Microscope.Fourier) Objects.requireNonNull(problem.microscope()),
                                image,
                                problem.goal(plan.steps(), 0, progress))
                        .solve(plan, index -> problem.random("start", (int) index));
        if (!image.knownResponse()) {
            solution.findings()
                    .remarks()
                    .add(
                            "One pattern cannot show the camera's response, so the values are taken"
                                    + " as intensities.");
        }
        return solution;
    }
}
