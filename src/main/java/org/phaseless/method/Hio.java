package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.joint.Projections;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** Hybrid input-output on one diffraction pattern. */
@Named(
        key = "hio",
        summary =
                "Hybrid input-output (Fienup, 1982), with error reduction for the last tenth of the"
                        + " steps. It needs the instrument fourier.")
public record Hio(
        PatternSearch search,
        @Option(help = "The feedback", initial = "0.9", min = 0, max = 2, advanced = true)
                double beta)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        PatternSearch.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return search.solve(Projections.Rule.HIO, beta, problem, images, progress);
    }
}
