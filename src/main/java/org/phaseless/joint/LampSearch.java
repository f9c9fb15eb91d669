package org.phaseless.joint;

import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.phaseless.instrument.Light;

/**
 * Finds a lamp that was taken for a laser. The fit then explains its blur with too weak a phase,
 * and may still predict a held-out plane.
 */
final class LampSearch {
    /** The first condenser blurs the farthest plane by so many pixels. */
    private static final double BLUR = 3;

    private static final double CLEARLY = 0.8;

    private LampSearch() {}

    /**
     * Doubles the condenser's aperture while that helps, and returns a doubt if it helps clearly.
     *
     * @param farthest the largest distance, in micrometres
     * @param laser the miss without a condenser
     * @param miss of a fit with the given aperture, on the held-out planes
     */
    static Optional<String> doubt(
            Light light, double farthest, double laser, DoubleUnaryOperator miss) {
        double least = laser;
        double best = 0;
        for (double aperture = BLUR * light.pixel() / farthest * light.index();
                aperture < 0.9 * light.index();
                aperture *= 2) {
            double next = miss.applyAsDouble(aperture);
            if (!(next < least)) {
                break;
            }
            least = next;
            best = aperture;
        }
        return least < CLEARLY * laser
                ? Optional.of(
                        String.format(
                                Locale.ROOT,
                                "The planes are blurred as by a lamp, so the phase may be too low:"
                                        + " give the 'condenser-na', which is roughly %.2f.",
                                best))
                : Optional.empty();
    }
}
