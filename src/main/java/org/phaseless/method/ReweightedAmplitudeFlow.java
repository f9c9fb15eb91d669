package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/** Amplitude flow in which each term has the weight (t / b) / (t / b + beta), for t = |u|. */
@Named(
        key = "raf",
        summary =
                "Reweighted amplitude flow (Wang, Giannakis, Saad and Chen, 2018): gradient descent"
                    + " on the amplitudes, weighted by how far their sign can be trusted. It takes"
                    + " no prior.")
public record ReweightedAmplitudeFlow(
        Descent descent,
        @Option(help = "The step", initial = "2", min = 0, advanced = true) double stepSize,
        @Option(
                        help = "Larger trusts a small amplitude less",
                        initial = "10",
                        min = 0,
                        advanced = true)
                double beta)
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
        return system.flow(x, stepSize, _ -> (t, b) -> (t - b) / (t + beta * b + 1e-20));
    }
}
