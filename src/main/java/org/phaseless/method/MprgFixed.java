package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;

/** {@link Mprg} with the scale factor nu frozen, as in the appendix D.3 of its paper. */
@Named(
        key = "mprg-fixed",
        summary =
                "MPRGf of Liu, Wang and Liu (2022): mprg with its scale factor kept at the first"
                        + " value. It needs a generator.")
public record MprgFixed(ProjectedSteps steps) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return steps.solve(
                new MprgRun.Schedule(MprgRun.Step.POWER, MprgRun.Step.FROZEN, 0, false),
                problem,
                images,
                progress);
    }
}
