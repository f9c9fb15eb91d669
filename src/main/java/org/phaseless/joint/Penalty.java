package org.phaseless.joint;

import org.phaseless.math.Plane;

/** What a prior adds to the loss, as a function of a specimen's channels. */
interface Penalty {
    Penalty NONE = (_, _) -> 0;

    /** Returns the penalty, and adds its gradient. */
    double apply(Plane channels, Plane gradient);

    /** Sets its strength before a descent, given the data's mean curvature in each channel. */
    default void prepare(Specimen specimen, double[] curvature) {}

    /**
     * Its own curvature in a channel, for a wave whose neighbouring pixels differ by so much of its
     * amplitude.
     */
    default double curvature(int channel, double slope) {
        return 0;
    }

    default Penalty and(Penalty other) {
        Penalty first = this;
        return new Penalty() {
            @Override
            public double apply(Plane channels, Plane gradient) {
                return first.apply(channels, gradient) + other.apply(channels, gradient);
            }

            @Override
            public void prepare(Specimen specimen, double[] curvature) {
                first.prepare(specimen, curvature);
                other.prepare(specimen, curvature);
            }

            @Override
            public double curvature(int channel, double slope) {
                return first.curvature(channel, slope) + other.curvature(channel, slope);
            }
        };
    }
}
