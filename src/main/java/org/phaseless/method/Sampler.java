package org.phaseless.method;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Likelihood;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;
import org.phaseless.prior.Deviation;
import org.phaseless.prior.Generator;
import org.phaseless.prior.NearImage;

/** Moves several {@link Chain}s together, one batch through the generator and the instrument. */
final class Sampler {
    private static final int PROBE_EVERY = 20;
    private static final int FIRST_PROBES = 5;

    /** Spare N(0, 1) draws. A stretch from a random place costs far less than fresh ones. */
    private static final int SPARE_DRAWS = 1 << 14;

    private final List<Chain> chains = new ArrayList<>();
    private final Engine.Pass pass;
    private final FieldBatch fields;
    private final RandomGenerator random;
    private final float[] draws;
    private final float[][] latents;
    private final float[][] images;
    private final float[][] forces;
    private float[][] logits;
    private float[] used;
    private int steps;

    Sampler(
            LatentBank bank,
            Deviation deviation,
            List<float[]> starts,
            Measurements measurements,
            RandomGenerator random) {
        this.random = random;
        Generator generator = bank.generator();
        used = measurements.used();
        for (float[] start : starts) {
            chains.add(
                    new Chain(
                            new NearImage(generator, deviation),
                            new Likelihood(measurements),
                            start,
                            generator.pixels(),
                            random));
        }
        pass = generator.engine().newPass(chains.size());
        fields = new FieldBatch(bank.problem().instrument(), chains.size());
        draws = Noise.gaussian(new float[generator.pixels() + SPARE_DRAWS], random);
        latents = chains.stream().map(Chain::latent).toArray(float[][]::new);
        images = chains.stream().map(Chain::image).toArray(float[][]::new);
        forces = new float[chains.size()][generator.pixels()];
        logits = pass.forward(latents);
    }

    /** From now on, fits the measurements that are marked. */
    void use(float[] marked) {
        used = marked;
        chains.forEach(chain -> chain.likelihood().use(marked));
    }

    /** Takes one step of w, and of z if asked, and returns the chains' unit images before it. */
    float[][] step(double floor, boolean withLatents) {
        for (int row = 0; row < images.length; row++) {
            chains.get(row).draw(logits[row]);
        }
        for (int i = 0; i < (steps == 0 ? FIRST_PROBES : steps % PROBE_EVERY == 0 ? 1 : 0); i++) {
            probeStiffness();
        }
        fields.derivative(
                images,
                (row, t, pull) -> chains.get(row).likelihood().learn(t, floor, pull),
                forces);
        for (int row = 0; row < images.length; row++) {
            chains.get(row).takeForce(forces[row]);
            chains.get(row).moveNoise(draws, random);
        }
        steps++;
        if (withLatents) {
            moveLatents();
        }
        return images;
    }

    private void moveLatents() {
        for (int row = 0; row < images.length; row++) {
            chains.get(row).toLogits(forces[row], logits[row]);
        }
        float[][] latentForces = pass.backward(forces);
        for (int row = 0; row < images.length; row++) {
            chains.get(row).moveLatent(latentForces[row], random);
        }
        logits = pass.forward(latents);
    }

    private void probeStiffness() {
        for (int row = 0; row < images.length; row++) {
            chains.get(row).probe(forces[row]);
        }
        fields.derivative(forces, (_, _, pull) -> Vectors.copy(used, pull), forces);
        for (int row = 0; row < images.length; row++) {
            chains.get(row).acceptProbe(forces[row]);
        }
    }
}
