package org.phaseless.method;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * Newton's method inside a ball, which follows negative curvature to the ball's edge and so leaves
 * saddles.
 */
@Named(
        key = "trust-region",
        summary =
                "A trust-region method (Sun, Qu and Wright, 2016) on the loss of wf, with"
                        + " Steihaug's conjugate gradients. It takes no prior.")
public record TrustRegion(
        Descent descent,
        @Option(
                        help = "The first radius, for an object of unit norm",
                        initial = "0.25",
                        min = 1e-9,
                        advanced = true)
                double radius)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.RANDOM, this::begin);
    }

    private static final int MOST_INNER = 50;

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        double[] trusted = {radius};
        float[] gradient = new float[x.length];
        return () -> {
            double loss = system.quartic(x, gradient);
            UnaryOperator<float[]> hessian = system.hessian(x);
            float[] step = steihaug(gradient, hessian, trusted[0]);
            double promised =
                    -Vectors.dot(gradient, step) - Vectors.dot(step, hessian.apply(step)) / 2;
            double length = Vectors.norm(step);
            Vectors.add(step, 1, x);
            double kept = (loss - system.quartic(step, gradient)) / promised;
            trusted[0] =
                    kept > 0.75
                            ? Math.max(trusted[0], 2 * length)
                            : kept > 0.25 ? trusted[0] : length / 4;
            if (kept > 0.1) {
                Vectors.copy(step, x);
            }
        };
    }

    private static float[] steihaug(
            float[] gradient, UnaryOperator<float[]> hessian, double limit) {
        float[] step = new float[gradient.length];
        float[] residual = gradient.clone();
        float[] direction = new float[gradient.length];
        double first = Vectors.norm(gradient);
        double last = Double.POSITIVE_INFINITY;
        for (int i = 0;
                i < MOST_INNER && Vectors.norm(residual) > Math.min(0.3, Math.sqrt(first)) * first;
                i++) {
            double square = Vectors.dot(residual, residual);
            Vectors.combine(direction, square / last, -1, residual);
            last = square;
            float[] bent = hessian.apply(direction);
            double curvature = Vectors.dot(direction, bent);
            double along = Vectors.dot(step, direction) / Vectors.dot(direction, direction);
            double toEdge =
                    Math.sqrt(
                                    along * along
                                            + (limit * limit - Vectors.dot(step, step))
                                                    / Vectors.dot(direction, direction))
                            - along;
            if (curvature <= 0 || square / curvature >= toEdge) {
                Vectors.add(step, toEdge, direction);
                break;
            }
            Vectors.add(step, square / curvature, direction);
            Vectors.add(residual, square / curvature, bent);
        }
        return step;
    }
}
