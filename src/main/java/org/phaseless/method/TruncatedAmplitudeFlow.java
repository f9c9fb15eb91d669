package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * With u = A x, repeats x = x - mu A*(u - b sign u) / m over the measurements whose sign can be
 * trusted.
 */
@Named(
        key = "taf",
        summary =
                "Truncated amplitude flow (Wang, Giannakis and Eldar, 2018): gradient descent on"
                        + " the amplitudes whose sign can be trusted. It takes no prior.")
public record TruncatedAmplitudeFlow(
        Descent descent,
        @Option(help = "The step", initial = "0.6", min = 0, advanced = true) double stepSize,
        @Option(help = "Larger keeps more measurements", initial = "0.7", min = 0, advanced = true)
                double gamma)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.OPTIMAL, this::begin);
    }

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        // Where |u| is well below b, its sign is probably wrong.
        return system.flow(x, stepSize, _ -> (t, b) -> t > b / (1 + gamma) ? 1 - b / t : 0);
    }
}
