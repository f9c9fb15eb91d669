package org.phaseless.method;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;

/**
 * Fits from independent starts. On a matrix that does not mix its pixels, a wrong object can
 * predict held-out measurements, and only their agreement shows that there is no other.
 */
final class Rivals {
    /** Two starts that end this close have found the same object. */
    static final double SAME = 0.1;

    /** If a mirror image fits as well, so many starts all miss it once in 32 times. */
    private static final int QUORUM = 6;

    /** A fit with at most this multiple of the least misfit is as good. */
    private static final double AS_GOOD = 1.5;

    private record Fit(Estimate estimate, double misfit) {}

    /** The best is first. */
    private final List<Fit> fits = new ArrayList<>();

    private final boolean complex;
    private final double exact;

    /** Misfits below {@code exact} count as equal. */
    Rivals(boolean complex, double exact) {
        this.complex = complex;
        this.exact = exact;
    }

    /** Returns whether it is the best so far. */
    boolean add(Estimate estimate, double misfit) {
        boolean best = fits.isEmpty() || misfit < least();
        fits.add(
                best ? 0 : fits.size(),
                new Fit(estimate, Double.isNaN(misfit) ? Double.MAX_VALUE : misfit));
        return best;
    }

    /** Whether enough starts agree, or exact fits disagree. */
    boolean settled() {
        return !fits.isEmpty()
                && (ambiguity() < SAME ? agreeing().count() >= QUORUM : least() <= exact);
    }

    /** The best fit, with the best check of any that found its object. */
    Estimate best() {
        Estimate best = fits.getFirst().estimate;
        long count = agreeing().count();
        if (count < QUORUM && ambiguity() < SAME) {
            best.findings()
                    .doubts()
                    .add(
                            "But the matrix is far from random, and only %d of %d starts found this object, so another may fit as well: more restarts can tell."
                                    .formatted(count, fits.size()));
        }
        return new Estimate(
                best.x(),
                agreeing()
                        .map(fit -> fit.estimate.check())
                        .min(Comparator.comparingDouble(Estimate.Check::miss))
                        .orElse(best.check()),
                0,
                ambiguity(),
                best.deviations(),
                null,
                best.findings());
    }

    double least() {
        return fits.getFirst().misfit;
    }

    private Stream<Fit> agreeing() {
        return fits.stream().filter(fit -> distance(fit) < SAME);
    }

    private double ambiguity() {
        return fits.stream()
                .filter(fit -> fit.misfit <= Math.max(exact, AS_GOOD * least()))
                .mapToDouble(this::distance)
                .max()
                .orElseThrow();
    }

    private double distance(Fit fit) {
        return Vectors.directionError(fit.estimate.x(), fits.getFirst().estimate.x(), complex);
    }
}
