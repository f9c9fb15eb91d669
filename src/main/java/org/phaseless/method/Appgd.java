package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/**
 * After power steps, repeats x = P(x - tau A*(u - y sign u) / m): equation 21 of the paper of
 * {@link Mprg}.
 */
@Named(
        key = "appgd",
        summary =
                "Alternating phase projected gradient descent (Hyder and others, 2019), after power"
                        + " steps, as Liu, Wang and Liu (2022) run it. It takes the values as"
                        + " amplitudes. It needs a generator.")
public record Appgd(
        ProjectedSteps steps,
        @Option(help = "The step tau", initial = "0.9", min = 0, advanced = true) double stepSize,
        @Option(
                        help =
                                "Take the values as they are, as the paper does, and not scaled to"
                                        + " those of an object of unit norm",
                        initial = "false",
                        advanced = true)
                boolean keepScale)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return steps.solve(
                new MprgRun.Schedule(MprgRun.Step.POWER, MprgRun.Step.PHASE, stepSize, keepScale),
                problem,
                images,
                progress);
    }
}
