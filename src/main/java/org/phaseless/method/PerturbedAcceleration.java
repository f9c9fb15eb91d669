package org.phaseless.method;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * Nesterov's method with perturbations. Where the loss bends down along the momentum, it steps
 * along that and drops it.
 */
@Named(
        key = "perturbed-agd",
        summary =
                "Perturbed accelerated gradient descent (Jin, Netrapalli and Jordan, 2018) on the"
                        + " loss of wf. It takes no prior.")
public record PerturbedAcceleration(
        Descent descent,
        @Option(
                        help = "The step, for an object of unit norm",
                        initial = "0.05",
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
                double threshold,
        @Option(
                        help = "The share of the momentum that each step loses",
                        initial = "0.3",
                        min = 0,
                        max = 1,
                        advanced = true)
                double friction)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.RANDOM, this::begin);
    }

    /**
     * The curvature below which the loss counts as too nonconvex, and the step that then exploits
     * it.
     */
    private static final double BENDING = 0.5;

    private static final double LEAP = 0.05;

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        Kicks kicks = new Kicks(threshold, random);
        float[] gradient = new float[x.length];
        float[] velocity = new float[x.length];
        return () -> {
            double here = system.quartic(x, gradient);
            kicks.maybe(x, here, gradient);
            float[] ahead = x.clone();
            Vectors.add(ahead, 1 - friction, velocity);
            double there = system.quartic(ahead, gradient);
            double length = (1 - friction) * Vectors.norm(velocity);
            if (length > 1e-3
                    && here
                            <= there
                                    - (1 - friction) * Vectors.dot(gradient, velocity)
                                    - BENDING * length * length / 2) {
                // Negative curvature exploitation: a short momentum is lengthened in whichever
                // sense is lower.
                Vectors.add(
                        x,
                        length >= LEAP ? 0 : (there < here ? LEAP : -LEAP) / Vectors.norm(velocity),
                        velocity);
                Arrays.fill(velocity, 0);
            } else {
                Vectors.combine(velocity, 1 - friction, -stepSize, gradient);
                Vectors.add(x, 1, velocity);
            }
        };
    }
}
