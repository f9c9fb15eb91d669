package org.phaseless.detector;

import org.jspecify.annotations.Nullable;
import org.phaseless.math.Quantiles;
import org.phaseless.math.SmallMatrices;
import org.phaseless.math.Vectors;

/**
 * A loss that needs no response: how much of the measurements' ranks is left unexplained by a
 * piecewise linear function of the amplitudes. Its three hinges cover rising, falling and folded
 * responses, and ranks make light of outliers. One instance serves one thread.
 */
public final class RankLoss {
    private static final float[] HINGES = {0, 0.6f, 1.2f};
    private static final double[] RIDGES = {0.001, 0.5, 0.5};

    private final float[] used;
    private final double count;

    /** The amplitude that each measurement's rank stands for, centred and of unit norm. */
    private final float[] ranks;

    private final float[][] basis;
    private final double[][] normal = new double[HINGES.length][HINGES.length];

    /** The reference is the distribution of the amplitudes that typical objects give. */
    public RankLoss(Measurements measurements, Quantiles reference) {
        used = measurements.used();
        count = measurements.usedCount();
        ranks = measurements.ranked(reference, true);
        Vectors.scale(ranks, 1 / (reference.spread() + Double.MIN_NORMAL));
        centre(ranks);
        Vectors.normalise(ranks);
        basis = new float[HINGES.length][ranks.length];
    }

    private void centre(float[] values) {
        float mean = (float) (Vectors.dot(values, used) / count);
        for (int i = 0; i < values.length; i++) {
            values[i] = (values[i] - mean) * used[i];
        }
    }

    /**
     * Returns the negative log-likelihood of the amplitudes t, and writes its derivative over t, by
     * which the field is to be multiplied to give the gradient in it.
     */
    public double evaluate(float[] t, float @Nullable [] pull) {
        Spread spread = Spread.of(t, used);
        float perUnit = 1 / spread.unit();
        double[] target = new double[HINGES.length];
        for (int k = 0; k < HINGES.length; k++) {
            float[] hinge = basis[k];
            float knee = spread.origin() * perUnit + HINGES[k];
            for (int i = 0; i < t.length; i++) {
                hinge[i] = Math.max(t[i] * perUnit - knee, 0);
            }
            centre(hinge);
            target[k] = Vectors.dot(hinge, ranks);
            for (int j = 0; j <= k; j++) {
                normal[k][j] = Vectors.dot(hinge, basis[j]) + (j == k ? RIDGES[k] : 0);
                normal[j][k] = normal[k][j];
            }
        }
        SmallMatrices.invert(normal);
        double[] c = SmallMatrices.multiply(normal, target);
        double unexplained =
                1e-4 + Math.max(0, 1 - c[0] * target[0] - c[1] * target[1] - c[2] * target[2]);
        if (pull != null) {
            differentiate(t, spread, c, -count / unexplained, pull);
        }
        return count / 2 * Math.log(unexplained);
    }

    private void differentiate(float[] t, Spread spread, double[] c, double factor, float[] pull) {
        Vectors.copy(ranks, pull);
        for (int k = 0; k < HINGES.length; k++) {
            Vectors.add(pull, -c[k], basis[k]);
        }
        float[] slopes = new float[HINGES.length + 1];
        for (int k = 0; k < HINGES.length; k++) {
            slopes[k + 1] = slopes[k] + (float) (c[k] * factor / spread.unit());
        }
        // The hinges are evenly spaced, so the number below an amplitude follows from a division.
        float perHinge = 1 / (HINGES[1] * spread.unit());
        for (int i = 0; i < t.length; i++) {
            int passed =
                    Math.max(
                            0,
                            Math.min(
                                    (int) ((t[i] - spread.origin()) * perHinge + 1),
                                    HINGES.length));
            pull[i] *= slopes[passed] / (t[i] + 1e-6f * spread.unit());
        }
    }
}
