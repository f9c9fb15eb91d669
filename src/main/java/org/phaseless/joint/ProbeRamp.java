package org.phaseless.joint;

import org.phaseless.instrument.ProbeScan;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/** A ramp of phase can move from the probe to the object without changing any frame. */
final class ProbeRamp {
    private ProbeRamp() {}

    /**
     * Gives the probe the ramp that it was given with, if it is still like that one, and otherwise
     * gives the object none.
     */
    static void settle(JointFit fit, boolean given) {
        ProbeScan optics = (ProbeScan) fit.optics();
        Grid frame = optics.frame();
        Plane probe = Plane.of(frame, optics.probe().values());
        Plane x = fit.specimen().draw();
        Plane change =
                new Plane(frame)
                        .setConjugateProduct(Plane.of(frame, optics.probe().nominal()), probe);
        double[] slope = change.slope();
        change.tilt(-slope[0], -slope[1]);
        if (!given
                || Math.hypot(Vectors.mean(change.re()), Vectors.mean(change.im()))
                        < 0.9 * Vectors.mean(change.amplitude())) {
            slope = x.copy().weigh(optics.illumination()).slope();
        }
        fit.setSpecimen(new Specimen(Specimen.Form.CARTESIAN, x.copy().tilt(-slope[0], -slope[1])));
        Vectors.copy(probe.tilt(slope[0], slope[1]).vector(true), optics.probe().values());
    }
}
