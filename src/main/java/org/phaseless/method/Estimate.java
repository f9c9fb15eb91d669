package org.phaseless.method;

/**
 * A method's answer for one image, at any scale, with the evidence for its verdict.
 *
 * @param check how a fit fared on measurements that it never saw
 * @param distance from x to that fit, where x was found apart from it; else 0
 * @param ambiguity how far apart the objects lie that explain the measurements equally well
 */
public record Estimate(float[] x, Check check, double distance, double ambiguity) {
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
