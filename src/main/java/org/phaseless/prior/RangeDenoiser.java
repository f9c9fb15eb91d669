package org.phaseless.prior;

import java.util.stream.IntStream;
import org.phaseless.math.Adam;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.network.Activation;
import org.phaseless.network.Engine;

/**
 * Denoises with a generator: the image is gain G(z) + offset plus a smooth deviation. Each call
 * takes a few Adam steps on z from where the last one ended, and keeps as much of the rest as
 * stands above the noise.
 */
final class RangeDenoiser implements LearntPrior.Denoiser {
    private static final int STEPS = 8;
    private static final double RATE = 0.08;

    private final Engine engine;
    private final Activation ending;
    private final int[] pixels;
    private final Grid grid;
    private float[][] latents;
    private Engine.Pass pass;
    private Adam adam;
    private int calls;

    /**
     * The pixels say where in the generator's output each of the image's lies. The best of the
     * latents is kept in time.
     */
    RangeDenoiser(Engine engine, Activation ending, int[] pixels, Grid grid, float[][] latents) {
        this.engine = engine;
        this.ending = ending;
        this.pixels = pixels;
        this.grid = grid;
        this.latents = latents;
        pass = engine.newPass(latents.length);
        adam = new Adam(latents.length, latents[0].length, RATE);
    }

    @Override
    public void denoise(float[] image, double sigma) {
        float[][] rests = new float[latents.length][];
        float[] costs = new float[latents.length];
        for (int step = 0; step < (calls == 0 ? 8 : 1) * STEPS; step++) {
            float[][] logits = pass.forward(latents);
            float[][] pulls = new float[latents.length][logits[0].length];
            for (int row = 0; row < latents.length; row++) {
                rests[row] = compare(image, logits[row], sigma, pulls[row]);
                costs[row] = (float) Vectors.dot(rests[row], rests[row]);
            }
            float[][] gradients = pass.backward(pulls);
            IntStream.range(0, latents.length)
                    .forEach(row -> Vectors.add(gradients[row], 1, latents[row]));
            adam.step(latents, gradients);
        }
        int best = Vectors.order(costs)[0];
        Vectors.add(image, -1, rests[best]);
        keepDeviation(image, rests[best], sigma);
        if (++calls == 30 && latents.length > 1) {
            latents = new float[][] {latents[best]};
            pass = engine.newPass(1);
            adam = new Adam(1, latents[0].length, RATE / 2);
        }
    }

    /**
     * Returns the image less the best multiple of the generator's, and writes the gradient in the
     * logits.
     */
    private float[] compare(float[] image, float[] logits, double sigma, float[] pull) {
        float[] drawn = new float[logits.length];
        ending.apply(logits, drawn);
        float[] shown = centred(Vectors.select(drawn, pixels));
        float[] rest = centred(image.clone());
        // A blank image has no gain of its own yet, and would give the latent no direction.
        double gain =
                Math.max(Vectors.dot(rest, shown), 0.05 * Vectors.norm(rest) * Vectors.norm(shown))
                        / (Vectors.dot(shown, shown) + 1e-12);
        Vectors.add(rest, -gain, shown);
        float[] gradient = new float[logits.length];
        float factor = (float) (-gain / (sigma * sigma + Vectors.dot(rest, rest) / rest.length));
        for (int i = 0; i < pixels.length; i++) {
            gradient[pixels[i]] = factor * rest[i];
        }
        ending.pullBack(logits, drawn, gradient, pull);
        return rest;
    }

    private static float[] centred(float[] values) {
        Vectors.add(values, -Vectors.mean(values), Vectors.filled(values.length, 1));
        return values;
    }

    /** Wiener's filter, for a deviation whose spectrum falls off as a natural image's does. */
    private void keepDeviation(float[] image, float[] rest, double sigma) {
        float[] shape = grid.spectrum((y, x) -> Math.pow(1 + 60 * (y * y + x * x), -1.5));
        double power =
                Math.max(Vectors.dot(rest, rest) / rest.length - sigma * sigma, 0.1 * sigma * sigma)
                        / Vectors.mean(shape);
        Vectors.add(
                image,
                1.0 / rest.length,
                Plane.of(grid, rest)
                        .forward()
                        .weigh(
                                Vectors.of(
                                        shape.length,
                                        i -> power * shape[i] / (power * shape[i] + sigma * sigma)))
                        .backward()
                        .re());
    }
}
