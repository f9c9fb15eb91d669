package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.Frames;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.OpticalInstrument;
import org.phaseless.joint.OpticalSolver;
import org.phaseless.joint.PatternSolver;
import org.phaseless.joint.Projections;
import org.phaseless.joint.Solution;
import org.phaseless.math.Parallel;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;
import org.phaseless.prior.Generator;

/**
 * The default method: {@link GenerativeSolver} with a generator, {@link ClassicalSolver} without.
 */
@Named(
        key = "auto",
        summary =
                "The default. Learns the detector's response with the object. With a generator it"
                    + " averages posterior samples near the generator's range; without, it is"
                    + " Kaczmarz steps or an optimal spectral start (Mondelli and Montanari, 2018),"
                    + " and L-BFGS.")
public record Auto(
        @Option(
                        help =
                                "Most starts to try. It stops at the first that predicts held-out"
                                        + " measurements well",
                        initial = "6",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(
                        help =
                                "Most L-BFGS steps in one fit, and the number of sampling steps"
                                        + " with a generator",
                        initial = "600",
                        min = 1,
                        advanced = true)
                int iterations,
        @Option(
                        help = "Relative residual at which L-BFGS stops",
                        initial = "0.00001",
                        min = 0,
                        max = 1,
                        advanced = true)
                double tolerance)
        implements Method {

    @Override
    public void checkApplies(Problem problem) {
        if (!problem.prior().isNone()) {
            problem.search().refuse("'auto' with a prior", true);
        }
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        if (problem.search().rank() > 1 || problem.search().hasStart()) {
            return new Descent(1, iterations, tolerance)
                    .solve(
                            problem,
                            images,
                            progress,
                            StartChoice.Kind.OPTIMAL,
                            Descent::quasiNewton);
        }
        Microscope microscope = problem.microscope();
        // A generator of phases is used as a denoiser, as its images are not the object.
        Generator generator = problem.kind().isComplex() ? null : problem.generator();
        if (microscope != null && generator == null) {
            return Parallel.map(
                    images,
                    image ->
                            optical(
                                    problem,
                                    microscope,
                                    image,
                                    progress.part(1.0 / images.size())));
        }
        HoldOut holdOut = new HoldOut(problem);
        LatentBank bank = generator == null ? null : new LatentBank(problem, generator, progress);
        return Parallel.map(
                images,
                image -> {
                    Progress part = progress.part(1.0 / images.size());
                    Estimate estimate =
                            bank == null
                                    ? problem.prior().isNone()
                                            ? new ClassicalSolver(
                                                            this, problem, holdOut, image, part)
                                                    .solve()
                                            : PriorSolver.solve(this, problem, holdOut, image, part)
                                    : PriorSolver.orVariation(
                                            bank.qualify(
                                                    new GenerativeSolver(
                                                                    this, bank, holdOut, image,
                                                                    part)
                                                            .solve()),
                                            this,
                                            problem,
                                            holdOut,
                                            image,
                                            progress.part(0));
                    part.reach(1);
                    return estimate;
                });
    }

    private Estimate optical(
            Problem problem, Microscope microscope, Measurements image, Progress progress) {
        if (microscope instanceof Microscope.Fourier fourier) {
            // Large patterns get fewer starts, so that the default stays within a minute.
            int starts = restarts * Math.clamp(400_000 / fourier.pattern().size(), 1, 4);
            Estimate found =
                    Estimate.of(
                            PatternSearch.solve(
                                    new PatternSolver.Plan(
                                            Projections.Rule.HIO, 0.9, starts, iterations, null),
                                    problem,
                                    image,
                                    progress),
                            problem.kind());
            return !problem.prior().isSmoothing()
                    ? found
                    : PriorSolver.from(
                            found.x(),
                            this,
                            problem,
                            new HoldOut(problem).split(image, 0.05),
                            progress);
        }
        Frames frames = Frames.of(image, ((OpticalInstrument) problem.instrument()).frame());
        Solution solution =
                OpticalSolver.solve(
                        microscope,
                        frames,
                        image.knownResponse() ? CameraCurve.AMPLITUDE : problem.curve(),
                        problem.goal(iterations, tolerance, progress));
        if (image.knownResponse()) {
            solution.findings().forget("response");
        }
        return Estimate.of(solution, problem.kind());
    }
}
