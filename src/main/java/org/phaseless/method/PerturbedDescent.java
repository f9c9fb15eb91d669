package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * Gradient descent with a random perturbation wherever the gradient is small, and none has been
 * made for a while.
 */
@Named(
        key = "perturbed-gd",
        summary =
                "Perturbed gradient descent (Jin and others, 2017) on the loss of wf: where the"
                        + " gradient vanishes, a random kick leaves a saddle. It takes no prior.")
public record PerturbedDescent(
        Descent descent,
        @Option(
                        help = "The step, for an object of unit norm",
                        initial = "0.1",
                        min = 0,
                        advanced = true)
                double stepSize,
        @Option(
                        help =
                                "The gradient's norm below which a saddle is suspected, for an"
                                        + " object of unit norm",
                        initial = "0.01",
                        min = 0,
                        advanced = true)
                double threshold)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.RANDOM, this::begin);
    }

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        Kicks kicks = new Kicks(threshold, random);
        float[] gradient = new float[x.length];
        return () -> {
            kicks.maybe(x, system.quartic(x, gradient), gradient);
            Vectors.add(x, -stepSize, gradient);
        };
    }
}
