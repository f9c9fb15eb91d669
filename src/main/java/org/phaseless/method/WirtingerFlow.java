package org.phaseless.method;

import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/** Gradient descent on sum (|u|^2 - y)^2 / (4 m), with a constant step. */
@Named(
        key = "wf",
        summary =
                "Wirtinger flow (Candes, Li and Soltanolkotabi, 2015): gradient descent on the"
                        + " squared misfit of the intensities. It takes no prior.")
public record WirtingerFlow(
        Descent descent,
        @Option(
                        help = "The step, for an object of unit norm",
                        initial = "0.1",
                        min = 0,
                        advanced = true)
                double stepSize)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        descent.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return descent.solve(problem, images, progress, StartChoice.Kind.SPECTRAL, this::begin);
    }

    private Iteration begin(Quadratics system, float[] x, RandomGenerator random) {
        return system.flow(x, stepSize, _ -> (t, b) -> t * t - b * b);
    }
}
