package org.phaseless.prior;

import org.phaseless.network.Activation;

/**
 * How real images lie near a generator's range: pixel = clip(offset + gain max(logit, floor) +
 * amplitude K w), where w is white noise and K is a Gaussian blur that keeps its variance. The clip
 * is to the generator's output range, so saturated pixels are exactly saturated.
 *
 * @param width the standard deviation of K, in pixels
 */
public record Deviation(double offset, double gain, double floor, double amplitude, double width) {
    private static final double WIDEST = 16;

    /** For a generator without a calibration: the ramp that is closest to its last activation. */
    static Deviation assumed(Activation ending, double amplitude) {
        double width = 0.7;
        if (ending instanceof Activation.Logistic(float steepness, float low, float span)) {
            return new Deviation(
                    low + span / 2, 0.19 * span * steepness, -10 / steepness, amplitude, width);
        }
        return new Deviation(0, 1, -Float.MAX_VALUE, amplitude, width);
    }

    boolean isUsable() {
        return gain > 0 && amplitude > 0 && width >= 0 && width <= WIDEST;
    }
}
