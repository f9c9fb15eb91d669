package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.option.Named;

/**
 * Algorithm 1 of Liu, Wang and Liu (2022), "Misspecified Phase Retrieval with Generative Priors".
 */
@Named(
        key = "mprg",
        summary =
                "Algorithm 1 of Liu, Wang and Liu (2022): projected power steps, then projected"
                        + " gradient steps that need no knowledge of the response. It needs a"
                        + " generator.")
public record Mprg(ProjectedSteps steps) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return steps.solve(
                new MprgRun.Schedule(MprgRun.Step.POWER, MprgRun.Step.REFINE, 0, false),
                problem,
                images,
                progress);
    }
}
