package org.phaseless.prior;

import org.phaseless.math.Adam;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;

/**
 * The normalised generator x = G(z) / |G(z)| on a batch, and descent in z. It serves one thread.
 */
public final class UnitImages {
    /** A cost on each image of a batch. */
    @FunctionalInterface
    public interface Cost {
        void gradient(float[][] images, float[][] result);
    }

    private final Generator generator;
    private final Engine.Pass pass;
    private final float[][] images;
    private final float[][] drawn;
    private final double[] norms;
    private final float[][] imageGradient;
    private final float[][] logitGradient;
    private float[][] logits;

    public UnitImages(Generator generator, int rows) {
        this.generator = generator;
        pass = generator.engine().newPass(rows);
        images = new float[rows][generator.pixels()];
        drawn = new float[rows][generator.pixels()];
        imageGradient = new float[rows][generator.pixels()];
        logitGradient = new float[rows][generator.pixels()];
        norms = new double[rows];
        logits = drawn;
    }

    /** Returns the unit images, in arrays that the next call overwrites. */
    public float[][] of(float[][] latents) {
        logits = pass.forward(latents);
        for (int row = 0; row < images.length; row++) {
            generator.ending().apply(logits[row], drawn[row]);
            Vectors.copy(drawn[row], images[row]);
            norms[row] = Vectors.normalise(images[row]);
        }
        return images;
    }

    /** G(z) of the last call, before normalisation. */
    public float[] drawn(int row) {
        return drawn[row];
    }

    /** What went into the last activation in the last call. */
    public float[] logits(int row) {
        return logits[row];
    }

    /**
     * Runs Adam in place on cost(x) + shrinkage |z|^2 / 2, inside the ball that holds nearly all of
     * the latent distribution (radius 6 for 20 dimensions), and returns the final images.
     */
    public float[][] descend(
            float[][] latents, int steps, double rate, double shrinkage, Cost cost) {
        Adam adam = new Adam(latents.length, generator.latentSize(), rate);
        double radius = Math.sqrt(generator.latentSize()) + 6 - Math.sqrt(20);
        for (int step = 0; step < steps; step++) {
            cost.gradient(of(latents), imageGradient);
            float[][] gradient = pullBack();
            for (int row = 0; row < latents.length; row++) {
                Vectors.add(gradient[row], shrinkage, latents[row]);
            }
            adam.step(latents, gradient);
            for (float[] z : latents) {
                Vectors.scale(z, radius / Math.max(radius, Vectors.norm(z)));
            }
        }
        return of(latents);
    }

    /** The cost |x - target|^2 for each row's unit target. */
    public static Cost distanceTo(float[][] targets) {
        return (images, result) -> {
            for (int row = 0; row < images.length; row++) {
                Vectors.copy(images[row], result[row]);
                Vectors.combine(result[row], 2, -2, targets[row]);
            }
        };
    }

    private float[][] pullBack() {
        for (int row = 0; row < images.length; row++) {
            Vectors.throughNormalisation(imageGradient[row], images[row], norms[row]);
            generator
                    .ending()
                    .pullBack(logits[row], drawn[row], imageGradient[row], logitGradient[row]);
        }
        return pass.backward(logitGradient);
    }
}
