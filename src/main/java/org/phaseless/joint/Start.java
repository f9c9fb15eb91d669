package org.phaseless.joint;

import java.util.List;
import java.util.Optional;
import org.phaseless.math.Parameter;

/**
 * Brings one kind of microscope to a first fit, and says afterwards what became of its geometry.
 */
interface Start {
    /**
     * A fit of a small part of the data, in which what cannot be refined has been searched for. It
     * has not seen the held-out frames, and has left out some of its own if it could.
     */
    JointFit trial(int[] heldOut);

    /**
     * A first fit of all but the held-out frames. The camera has the curve that the trial ended
     * with.
     */
    JointFit begin(JointFit trial, int[] heldOut);

    /** A fit that has met a loose tolerance, and its score on the held-out frames. */
    record Glance(JointFit fit, Score check) {}

    /** Tries to meet the tolerance with the geometry as it is given, and no trial. */
    default Optional<Glance> glance(int[] heldOut) {
        return Optional.empty();
    }

    /** What must move with the object. */
    List<Parameter> essential(JointFit fit);

    /** What may move, if that clearly helps. */
    List<Parameter> optional(JointFit fit);

    /** What a held-out frame has of its own, beyond what is free. */
    default List<Parameter> own(JointFit fit) {
        return List.of();
    }

    /** Notes the refined geometry, and returns the factor that gives the object its final scale. */
    double conclude(JointFit fit, Findings findings);
}
