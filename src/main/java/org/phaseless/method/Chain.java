package org.phaseless.method;

import java.util.random.RandomGenerator;
import org.phaseless.detector.Likelihood;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.prior.NearImage;

/**
 * One Markov chain over images near a generator's range: a latent vector z and white noise w, both
 * N(0, I) under the prior, moved by underdamped Langevin dynamics (BAOAB; Leimkuhler and Matthews).
 */
final class Chain {
    private static final double FRICTION = 0.8;

    /** The step times the fastest frequency. The scheme is stable below 2. */
    private static final double STEP = 1.5;

    private static final double LONGEST_STEP = 0.25;

    /** How heavy z is made, relative to the mass at which a step would just be one radian. */
    private static final double LATENT_INERTIA = 12;

    private final Likelihood likelihood;
    private final NearImage model;
    private final float[] z;
    private final float[] w;

    /** Momenta divided by the root of their mass, so that they are N(0, I) whatever the mass. */
    private final float[] zMomentum;

    private final float[] wMomentum;

    /** The recent mean square of the force on z, which in equilibrium is the curvature there. */
    private final float[] zCurvature;

    private final float[] wForce;
    private final float[] image;

    /** The direction of w that the measurements hold most stiffly, and its gain to the field. */
    private final float[] stiffest;

    private double stiffness = 1;
    private double norm = 1;
    private int steps;

    Chain(
            NearImage model,
            Likelihood likelihood,
            float[] start,
            int pixels,
            RandomGenerator random) {
        this.model = model;
        this.likelihood = likelihood;
        z = start.clone();
        zMomentum = new float[z.length];
        zCurvature = new float[z.length];
        w = new float[pixels];
        wMomentum = new float[pixels];
        wForce = new float[pixels];
        image = new float[pixels];
        stiffest = Noise.gaussian(new float[pixels], random);
        Vectors.normalise(stiffest);
    }

    float[] latent() {
        return z;
    }

    /** The current unit image, once it has been drawn. */
    float[] image() {
        return image;
    }

    Likelihood likelihood() {
        return likelihood;
    }

    void draw(float[] logits) {
        model.draw(logits, w, image);
        norm = Vectors.normalise(image);
    }

    /** First half of a power iteration: the change in the image along the stiffest direction. */
    void probe(float[] change) {
        model.pushForward(stiffest, change);
        Vectors.throughNormalisation(change, image, norm);
    }

    /** Second half, given A* A applied to that change. */
    void acceptProbe(float[] response) {
        Vectors.throughNormalisation(response, image, norm);
        model.pullBack(response, stiffest);
        Vectors.add(
                stiffest, 1e-3 * Vectors.norm(stiffest) / (Vectors.norm(wMomentum) + 1), wMomentum);
        stiffness = Math.sqrt(Vectors.normalise(stiffest));
    }

    /** Takes the force on the unit image, and leaves it ready for {@link #toLogits}. */
    void takeForce(float[] force) {
        Vectors.throughNormalisation(force, image, norm);
        model.pullBack(force, wForce);
    }

    void toLogits(float[] force, float[] logits) {
        model.toLogits(logits, force);
    }

    private float stepSize() {
        return (float) Math.min(STEP * likelihood.noise() / stiffness, LONGEST_STEP);
    }

    /** One step of z, given the data's force on it. */
    void moveLatent(float[] zForce, RandomGenerator random) {
        float h = stepSize();
        float kept = (float) Math.exp(-FRICTION * h);
        float fresh = (float) Math.sqrt(1 - kept * kept);
        float memory = Math.max(0.05f, 1f / ++steps);
        for (int i = 0; i < z.length; i++) {
            zCurvature[i] += memory * (zForce[i] * zForce[i] - zCurvature[i]);
        }
        double typical = Vectors.mean(zCurvature);
        for (int i = 0; i < z.length; i++) {
            float stride =
                    h
                            / (float)
                                    Math.sqrt(
                                            1
                                                    + LATENT_INERTIA
                                                            * h
                                                            * h
                                                            * (zCurvature[i] + typical)
                                                            / 2);
            float kicked = zMomentum[i] + stride * (zForce[i] - z[i]);
            zMomentum[i] = kept * kicked + fresh * (float) random.nextGaussian();
            z[i] += stride / 2 * (kicked + zMomentum[i]);
        }
    }

    /** One step of w, given a supply of N(0, 1) draws to take a stretch of. */
    void moveNoise(float[] draws, RandomGenerator random) {
        float h = stepSize();
        double kept = Math.exp(-FRICTION * h);
        Vectors.add(wForce, -1, w);
        Vectors.add(wMomentum, h, wForce);
        Vectors.add(w, h / 2, wMomentum);
        Vectors.scale(wMomentum, kept);
        Vectors.add(
                wMomentum,
                0,
                (float) Math.sqrt(1 - kept * kept),
                draws,
                random.nextInt(draws.length - w.length),
                w.length);
        Vectors.add(w, h / 2, wMomentum);
    }
}
