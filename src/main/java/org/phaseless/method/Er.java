package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.joint.Projections;
import org.phaseless.option.Named;

/** Error reduction on one diffraction pattern. */
@Named(
        key = "er",
        summary =
                "Error reduction (Fienup, 1982): alternates between the measured moduli and the"
                        + " support. It needs the instrument fourier.")
public record Er(PatternSearch search) implements Method {
    @Override
    public void checkApplies(Problem problem) {
        PatternSearch.check(this, problem);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        return search.solve(Projections.Rule.ER, 0, problem, images, progress);
    }
}
