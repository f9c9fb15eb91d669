package org.phaseless.detector;

import org.phaseless.math.SmallMatrices;

/**
 * The curve y = g(t), fitted by weighted least squares. A known response is proportional. An
 * unknown one is a quadratic B-spline whose end pieces continue outwards, so amplitude and
 * intensity are both exact; its roughness is set by MacKay's evidence update.
 */
final class ResponseCurve {
    private static final int COEFFICIENTS = 10;
    private static final int PIECES = COEFFICIENTS - 2;

    /** In the units of {@link Spread}. */
    private static final float KNOT_SPACING = 0.4f;

    private static final double[] SECOND_DIFFERENCE = {1, -2, 1};
    private static final double[][] PENALTY = new double[COEFFICIENTS][COEFFICIENTS];

    static {
        for (int piece = 0; piece < PIECES; piece++) {
            addOuterProduct(PENALTY, piece, SECOND_DIFFERENCE, 1);
        }
    }

    private final boolean proportional;

    /** On each piece, g = level + f (rise + bend f / 2), as f runs from 0 to 1. */
    private final float[] level = new float[PIECES];

    private final float[] rise = new float[PIECES];
    private final float[] bend = new float[PIECES];
    private Spread spread = new Spread(0, 1);

    /** The prior variance of the coefficients' second differences. */
    private double roughness = 0.05 * 0.05;

    ResponseCurve(boolean proportional) {
        this.proportional = proportional;
    }

    /** The size of the amplitudes at the last fit. */
    float unit() {
        return spread.unit();
    }

    /** Writes g(t) and dg/dt, the latter for t in this curve's {@link #unit}. */
    void evaluate(float[] t, float[] values, float[] slopes) {
        float perKnot = 1 / (KNOT_SPACING * spread.unit());
        float origin = spread.origin();
        for (int i = 0; i < t.length; i++) {
            float position = (t[i] - origin) * perKnot;
            int piece = piece(position);
            float f = position - piece;
            values[i] = level[piece] + f * (rise[piece] + 0.5f * bend[piece] * f);
            slopes[i] = (rise[piece] + bend[piece] * f) * (1 / KNOT_SPACING);
        }
    }

    private static int piece(float position) {
        return Math.max(0, Math.min((int) position, PIECES - 1));
    }

    void fit(float[] t, float[] y, float[] weights, float[] used) {
        spread = Spread.of(t, used);
        double[] c = proportional ? line(t, y, weights) : spline(t, y, weights);
        for (int piece = 0; piece < PIECES; piece++) {
            level[piece] = (float) (c[piece] + c[piece + 1]) / 2;
            rise[piece] = (float) (c[piece + 1] - c[piece]);
            bend[piece] = proportional ? 0 : (float) (c[piece + 2] - 2 * c[piece + 1] + c[piece]);
        }
    }

    private double[] line(float[] t, float[] y, float[] weights) {
        double product = 0;
        double square = Double.MIN_NORMAL;
        for (int i = 0; i < t.length; i++) {
            product += (double) weights[i] * t[i] * y[i];
            square += (double) weights[i] * t[i] * t[i];
        }
        double[] c = new double[COEFFICIENTS];
        for (int k = 0; k < COEFFICIENTS; k++) {
            c[k] = product / square * (spread.origin() + (k - 0.5) * KNOT_SPACING * spread.unit());
        }
        return c;
    }

    private double[] spline(float[] t, float[] y, float[] weights) {
        double[][] normal = new double[COEFFICIENTS][COEFFICIENTS];
        double[] target = new double[COEFFICIENTS];
        double[] basis = new double[3];
        float perKnot = 1 / (KNOT_SPACING * spread.unit());
        for (int i = 0; i < t.length; i++) {
            float position = (t[i] - spread.origin()) * perKnot;
            int piece = piece(position);
            double f = position - piece;
            basis[0] = (1 - f) * (1 - f) / 2;
            basis[2] = f * f / 2;
            basis[1] = 1 - basis[0] - basis[2];
            addOuterProduct(normal, piece, basis, weights[i]);
            for (int k = 0; k < 3; k++) {
                target[piece + k] += weights[i] * basis[k] * y[i];
            }
        }
        for (int j = 0; j < COEFFICIENTS; j++) {
            for (int k = 0; k < COEFFICIENTS; k++) {
                normal[j][k] += PENALTY[j][k] / roughness + (j == k ? 1e-6 : 0);
            }
        }
        SmallMatrices.invert(normal);
        double[] c = SmallMatrices.multiply(normal, target);
        updateRoughness(c, normal);
        return c;
    }

    private void updateRoughness(double[] c, double[][] covariance) {
        double freedom = PIECES;
        double squares = 0;
        for (int j = 0; j < COEFFICIENTS; j++) {
            for (int k = 0; k < COEFFICIENTS; k++) {
                freedom -= covariance[j][k] * PENALTY[j][k] / roughness;
                squares += c[j] * PENALTY[j][k] * c[k];
            }
        }
        roughness = Math.clamp(squares / Math.max(freedom, 1e-3), 0.002 * 0.002, 1);
    }

    private static void addOuterProduct(double[][] matrix, int at, double[] v, double weight) {
        for (int j = 0; j < 3; j++) {
            double[] row = matrix[at + j];
            double factor = weight * v[j];
            row[at] += factor * v[0];
            row[at + 1] += factor * v[1];
            row[at + 2] += factor * v[2];
        }
    }
}
