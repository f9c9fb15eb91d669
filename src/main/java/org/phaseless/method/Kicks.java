package org.phaseless.method;

import java.util.random.RandomGenerator;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;

/**
 * The perturbations of Jin and others (2017). One that leads no lower shows a minimum, and is the
 * last.
 */
final class Kicks {
    private static final int PATIENCE = 40;

    private final double threshold;
    private final RandomGenerator random;
    private int waited = PATIENCE;
    private double lossBefore = Double.POSITIVE_INFINITY;

    Kicks(double threshold, RandomGenerator random) {
        this.threshold = threshold;
        this.random = random;
    }

    void maybe(float[] x, double loss, float[] gradient) {
        if (waited++ >= PATIENCE
                && Vectors.norm(gradient) <= threshold
                && loss < lossBefore - threshold / 10) {
            float[] kick = Noise.gaussian(new float[x.length], random);
            Vectors.add(x, threshold / Vectors.norm(kick), kick);
            lossBefore = loss;
            waited = 0;
        }
    }
}
