package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/**
 * With P the projection onto the amplitudes and S that onto the fields of allowed objects, repeats
 * v = v + S((1 + beta) P v - v) - beta P v.
 */
@Named(
        key = "fienup",
        summary =
                "Fienup's hybrid input-output (1982) on any instrument, with the fields that an"
                        + " object can give in place of a support. It takes no prior.")
public record Fienup(
        Descent descent,
        @Option(help = "The feedback", initial = "0.9", min = 0, max = 2, advanced = true)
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
        float[] v = system.fields(x);
        float[] inner = x.clone();
        return () -> {
            float[] measured = system.withAmplitudes(v.clone());
            float[] reflected = measured.clone();
            Vectors.combine(reflected, 1 + beta, -1, v);
            system.leastSquares(reflected, inner);
            Vectors.add(v, 1, system.fields(inner));
            Vectors.add(v, -beta, measured);
            system.leastSquares(measured, x);
        };
    }
}
