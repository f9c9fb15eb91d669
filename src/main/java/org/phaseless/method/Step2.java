package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;

/** The second step of {@link Mprg}, for all the iterations. */
@Named(
        key = "step2",
        summary =
                "Step2 of Liu, Wang and Liu (2022): the projected gradient steps of mprg alone. It"
                        + " needs a generator.")
public record Step2(ProjectedSteps steps) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return steps.solve(
                new MprgRun.Schedule(MprgRun.Step.REFINE, MprgRun.Step.REFINE, 0, false),
                problem,
                images,
                progress);
    }
}
