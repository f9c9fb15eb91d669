package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.joint.Projections;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** Relaxed averaged alternating reflections on one diffraction pattern. */
@Named(
        key = "raar",
        summary =
                "Relaxed averaged alternating reflections (Luke, 2005), with error reduction for"
                        + " the last tenth of the steps. It needs the instrument fourier.")
public record Raar(
        PatternSearch search,
        @Option(help = "The relaxation", initial = "0.95", min = 0, max = 1, advanced = true)
                double beta)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        PatternSearch.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return search.solve(Projections.Rule.RAAR, beta, problem, images, progress);
    }
}
