package org.phaseless.method;

import org.jspecify.annotations.Nullable;
import org.phaseless.detector.Misfit;
import org.phaseless.joint.Findings;
import org.phaseless.joint.Solution;
import org.phaseless.prior.ObjectKind;

/**
 * A method's answer for one image, at any scale, with the evidence for its verdict.
 *
 * @param check how a fit fared on measurements that it never saw
 * @param distance from x to that fit, where x was found apart from it; else 0
 * @param ambiguity how far apart the objects lie that explain the measurements equally well
 * @param deviations the standard deviation of each pixel's samples; empty if there were none
 * @param solution of a joint fit, which brings its own scale, misfit and evidence
 */
public record Estimate(
        float[] x,
        Check check,
        double distance,
        double ambiguity,
        float[] deviations,
        @Nullable Solution solution,
        Findings findings) {
    Estimate(float[] x, Check check, double distance, double ambiguity) {
        this(x, check, distance, ambiguity, new float[0], null, new Findings());
    }

    static Estimate unchecked(float[] x, Findings findings) {
        findings.doubts().add("No separate fit has checked it.");
        return new Estimate(x, new Check(0, 0, 0), 0, 0, new float[0], null, findings);
    }

    Estimate noAmbiguityBelow(double least) {
        return new Estimate(
                x, check, distance, Math.max(ambiguity, least), deviations, solution, findings);
    }

    static Estimate of(Solution solution, ObjectKind kind) {
        float[] x = solution.x().vector(kind.isComplex());
        kind.project(x);
        kind.orient(x);
        return new Estimate(
                x,
                new Check(0, solution.contrastMissed(), solution.residual()),
                0,
                0,
                new float[0],
                solution,
                solution.findings());
    }

    /**
     * A fit's performance on held-out measurements.
     *
     * @param count how many were held out; if none, the other values are of the fitted ones
     * @param miss as {@link Misfit#miss}
     * @param residual as {@link Misfit#residual}
     */
    public record Check(int count, double miss, double residual) {
        /** The largest expected error that is called good. */
        public static final double GOOD = 0.2;
    }
}
