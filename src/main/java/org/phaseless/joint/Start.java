package org.phaseless.joint;
import java.util.List;
import org.phaseless.math.Parameter;

/** Brings one kind of microscope to a first fit, and says afterwards what became of its geometry. */
interface Start {
    /** A first fit, which has not seen the held-out frames. */
    JointFit begin(int[] heldOut);

    /** What may move from the first, as the object cannot be found without it. */
    List<Parameter> essential(JointFit fit);

    /** Notes the refined geometry, and returns the factor that gives the object its final scale. */
    double conclude(JointFit fit, Findings findings);
}
