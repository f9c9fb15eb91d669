package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * Gradient descent on the Poisson likelihood, over the terms whose size is typical (the events E1
 * and E2 of its paper).
 */
@Named(
        key = "twf",
        summary =
                "Truncated Wirtinger flow (Chen and Candes, 2015): gradient descent on the Poisson"
                        + " likelihood, without its outsized terms. It takes no prior.")
public record TruncatedWirtingerFlow(
        Descent descent,
        @Option(help = "The step", initial = "0.2", min = 0, advanced = true) double stepSize)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.TRUNCATED, this::begin);
    }

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        return system.flow(
                x,
                stepSize,
                amplitudes -> {
                    double norm = Vectors.norm(x);
                    double typical = system.mean(amplitudes, (t, b) -> Math.abs(t * t - b * b));
                    return (t, b) ->
                            t >= 0.3 * norm
                                            && t <= 5 * norm
                                            && Math.abs(t * t - b * b) <= 5 * typical * t / norm
                                    ? 2 * (1 - b * b / (t * t))
                                    : 0;
                });
    }
}
