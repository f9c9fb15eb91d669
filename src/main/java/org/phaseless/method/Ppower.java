package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;

/** The first step of {@link Mprg}, for all the iterations. */
@Named(
        key = "ppower",
        summary =
                "PPower of Liu, Wang and Liu (2022): projected power steps alone. It needs a"
                        + " generator.")
public record Ppower(ProjectedSteps steps) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return steps.solve(
                new MprgRun.Schedule(MprgRun.Step.POWER, MprgRun.Step.POWER, 0, false),
                problem,
                images,
                progress);
    }
}
