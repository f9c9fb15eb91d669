package org.phaseless.detector;

import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * The likelihood of one candidate's amplitudes t, learnt as the candidate moves. The residual e = y
 * - g(t) is Student's t with four degrees of freedom, which makes light of outliers. Its squared
 * scale is v = floor^2 mean(g'^2) + s0 + s1 t^2, where s0 is read noise and s1 is shot noise.
 */
public final class Likelihood {
    private static final int REFIT_EVERY = 5;
    private static final float FREEDOM = 4;
    private static final float LEAST_VARIANCE = 1e-10f;
    private static final float EXACT = 2e-9f;

    /**
     * Outliers are held this near, in units of the values' spread, so that their squares are
     * finite.
     */
    private static final float FARTHEST = 1e9f;

    private final ResponseCurve curve;
    private final double centre;
    private final double scale;
    private final float[] y;
    private final float[] weights;
    private final float[] predicted;
    private final float[] slopes;
    private final float[] variances;
    private final float[] work;
    private float[] used;
    private float readNoise = 0.1f;
    private float shotNoise = 0.01f;
    private double noise = 1;
    private int calls;

    public Likelihood(Measurements measurements) {
        Quantiles quantiles = Quantiles.of(measurements.values(), measurements.used());
        curve = new ResponseCurve(measurements.knownResponse());
        centre = measurements.knownResponse() ? 0 : quantiles.at(0.5);
        scale = quantiles.spread() > 0 ? 1.5 / quantiles.spread() : 1;
        y = standardise(measurements.values());
        used = measurements.used();
        weights = new float[y.length];
        float middle = (float) ((quantiles.at(0.5) - centre) * scale);
        for (int i = 0; i < y.length; i++) {
            weights[i] = used[i] * 16 / (FREEDOM + (y[i] - middle) * (y[i] - middle));
        }
        predicted = new float[y.length];
        slopes = new float[y.length];
        variances = new float[y.length];
        work = new float[y.length];
    }

    /** Recorded values as the curve has them: median 0, and 1.5 from 10% to 90%. */
    float[] standardise(float[] values) {
        float[] standard = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            standard[i] = (float) Math.clamp((values[i] - centre) * scale, -FARTHEST, FARTHEST);
        }
        return standard;
    }

    double asRecorded(float standard) {
        return standard / scale + centre;
    }

    /** From now on, fits the measurements that are marked. */
    public void use(float[] marked) {
        used = marked;
    }

    /**
     * Learns from the amplitudes t, and writes (d log-likelihood / dt) / t, by which the field is
     * to be multiplied to give the force on it.
     *
     * @param floor the least noise to assume, as a fraction of the amplitudes' size
     */
    public void learn(float[] t, double floor, float[] pull) {
        if (calls++ % REFIT_EVERY == 0) {
            curve.fit(t, y, weights, used);
        }
        curve.evaluate(t, predicted, slopes);
        float perUnit = 1 / curve.unit();
        float base = (float) (floor * floor * Vectors.dot(slopes, slopes) / y.length) + readNoise;
        float shot = shotNoise * perUnit * perUnit;
        // Short loops, each on few arrays, are ones that the JIT vectorises.
        for (int i = 0; i < y.length; i++) {
            variances[i] = base + shot * t[i] * t[i];
            predicted[i] = y[i] - predicted[i];
        }
        float[] residuals = predicted;
        for (int i = 0; i < y.length; i++) {
            weights[i] =
                    used[i]
                            * (FREEDOM + 1)
                            / (FREEDOM * variances[i] + residuals[i] * residuals[i]);
        }
        for (int i = 0; i < y.length; i++) {
            pull[i] = weights[i] * residuals[i] * slopes[i] * perUnit / (t[i] + 1e-6f / perUnit);
        }
        float[] surprises = residuals;
        for (int i = 0; i < y.length; i++) {
            surprises[i] = weights[i] * residuals[i] * residuals[i];
            pull[i] += (surprises[i] - used[i]) * shot / variances[i];
        }
        updateNoise(t, surprises);
    }

    /** One multiplicative step of each scale towards where the mean surprise W e^2 is 1. */
    private void updateNoise(float[] t, float[] surprises) {
        for (int i = 0; i < y.length; i++) {
            work[i] = slopes[i] / variances[i];
        }
        noise = curve.unit() / Math.sqrt(Vectors.dot(work, slopes) / y.length + 1e-6);
        for (int i = 0; i < y.length; i++) {
            work[i] = used[i] / variances[i];
        }
        readNoise = rescaled(readNoise, surprises);
        float perUnit = 1 / curve.unit();
        for (int i = 0; i < y.length; i++) {
            work[i] *= t[i] * perUnit * t[i] * perUnit;
        }
        shotNoise = rescaled(shotNoise, surprises);
    }

    private float rescaled(float variance, float[] surprises) {
        return (float)
                Math.max(
                        LEAST_VARIANCE,
                        variance
                                * Vectors.dot(work, surprises)
                                / (Vectors.dot(work, used) + 1e-30));
    }

    /** Whether the curve meets the values so well that no weighting of them could move it. */
    boolean isExact() {
        return readNoise + shotNoise < EXACT;
    }

    /** The noise of the last call, in the amplitudes' own units. */
    public double noise() {
        return noise;
    }

    ResponseCurve curve() {
        return curve;
    }

    /** The squared scale of the residual at an amplitude. */
    float variance(float t) {
        float relative = t / curve.unit();
        return readNoise + shotNoise * relative * relative;
    }

    /**
     * For a known response, the factor that takes the candidate's amplitudes to the measured ones.
     */
    double gain() {
        float[] slope = new float[1];
        curve.evaluate(new float[1], new float[1], slope);
        return slope[0] / curve.unit() / scale;
    }
}
