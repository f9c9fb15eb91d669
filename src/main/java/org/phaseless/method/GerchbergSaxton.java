package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;
import org.phaseless.option.StartChoice;

/** Alternating projections: x = argmin |A x - b sign(A x)|. */
@Named(
        key = "gs",
        summary =
                "Gerchberg and Saxton (1972): gives the field the measured amplitudes, and finds"
                        + " the object by least squares. It takes no prior.")
public record GerchbergSaxton(Descent descent) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.OPTIMAL, this::begin);
    }

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        return () -> system.leastSquares(system.withAmplitudes(system.fields(x)), x);
    }
}
