package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Generator;

/**
 * The default method: {@link GenerativeSolver} with a generator, {@link ClassicalSolver} without.
 */
@Named(
        key = "auto",
        summary =
                "The default. Learns the detector's response with the object. With a generator it"
                    + " averages posterior samples near the generator's range; without, it is an"
                    + " optimal spectral start (Mondelli and Montanari, 2018) and L-BFGS.")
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
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        HoldOut holdOut = new HoldOut(problem);
        Generator generator = problem.generator();
        LatentBank bank = generator == null ? null : new LatentBank(problem, generator, progress);
        return Parallel.map(
                images,
                image -> {
                    Progress part = progress.part(1.0 / images.size());
                    Estimate estimate =
                            bank == null
                                    ? new ClassicalSolver(this, problem, holdOut, image, part)
                                            .solve()
                                    : bank.qualify(
                                            new GenerativeSolver(this, bank, holdOut, image, part)
                                                    .solve());
                    part.reach(1);
                    return estimate;
                });
    }
}
