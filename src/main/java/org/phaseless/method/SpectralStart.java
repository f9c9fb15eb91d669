package org.phaseless.method;

import java.util.List;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * The leading eigenvector of A* T A, with the weights T = (y - 1) / (y + sqrt(delta) - 1) that
 * Mondelli and Montanari (2018) prove optimal, for intensities y of mean 1 and delta measurements
 * per real unknown and part. It is found by L-BFGS on the Rayleigh quotient, which converges like
 * Lanczos's method and keeps no basis.
 */
final class SpectralStart {
    private static final int MOST_STEPS = 80;

    /** The eigenvector's relative residual at which more steps no longer make a better start. */
    private static final double TOLERANCE = 0.1;

    private SpectralStart() {}

    /** Improves a random x in place. */
    static void find(
            Instrument instrument,
            Sweep sweep,
            float[] amplitudes,
            float[] used,
            float[] x,
            Progress progress) {
        leading(
                instrument,
                sweep,
                optimalWeights(instrument, amplitudes, used),
                List.of(),
                x,
                TOLERANCE,
                progress);
    }

    /**
     * Improves x in place towards the leading eigenvector of A* W A among those orthogonal to some
     * unit vectors.
     */
    static void leading(
            Instrument instrument,
            Sweep sweep,
            float[] weights,
            List<float[]> others,
            float[] x,
            double tolerance,
            Progress progress) {
        BlockLoss quadratic = quadratic(weights);
        double size =
                Vectors.mean(
                                instrument.exposure(
                                        Vectors.moduli(weights, new float[weights.length])))
                        + 1e-30;
        others.forEach(other -> Vectors.add(x, -Vectors.dot(x, other), other));
        Vectors.normalise(x);
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) -> {
                            double square = Vectors.dot(at, at);
                            double quotient = sweep.gradient(at, quadratic, gradient) / square;
                            Vectors.combine(
                                    gradient,
                                    -1 / (square * size),
                                    2 * quotient / (square * size),
                                    at);
                            others.forEach(other ->
                                    Vectors.add(gradient, -Vectors.dot(gradient, other), other));
                            return -quotient / size;
                        },
                        x,
                        1);
        for (int step = 0; step < MOST_STEPS && search.step(); step++) {
            progress.checkCancelled();
            if (search.value() < 0
                    && search.gradientNorm() * Vectors.norm(x) < -2 * tolerance * search.value()) {
                break;
            }
        }
    }

    /** The loss sum w |u|^2 / 2. */
    static BlockLoss quadratic(float[] weights) {
        return (first, count, re, im) ->
                Vectors.weighSquares(re, weights, first, count) / 2
                        + Vectors.weighSquares(im, weights, first, count) / 2;
    }

    static float[] optimalWeights(Instrument instrument, float[] amplitudes, float[] used) {
        return toOptimalWeights(instrument, amplitudes.clone(), used);
    }

    /** Replaces amplitudes by their weights. */
    static float[] toOptimalWeights(Instrument instrument, float[] values, float[] used) {
        double count = Vectors.dot(used, used);
        double delta = count / instrument.objectLength() * 2;
        float shift = (float) Math.max(Math.sqrt(delta) - 1, 0.05);
        // The mean intensity from the upper quartile, which neither outliers nor a bright beam
        // move.
        float perRms = (float) (1.16 / (Quantiles.of(values, used).at(0.75) + 1e-30));
        Parallel.forStretches(
                values.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        float b = Math.min(Math.max(values[i], 0) * perRms, 1e6f);
                        values[i] = used[i] * (b * b - 1) / (b * b + shift);
                    }
                });
        return values;
    }
}
