package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.phaseless.image.NdArray;
import org.phaseless.image.Sheets;
import org.phaseless.math.Noise;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.types.TFloat32;

/**
 * A dense variational autoencoder (Kingma and Welling, 2014). The loss for an image is its
 * cross-entropy plus a weight times the latent's divergence from N(0, I), and another times the sum
 * of the decoder's hidden activations.
 */
final class Autoencoder extends Learner {
    private static final double RATE = 0.001;
    private static final int SAMPLES = 8;

    /** The share of the run over which the divergence's weight rises; it keeps latents in use. */
    private static final double RAMP = 0.3;

    private final Operand<TFloat32> images = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> noise = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> ramped = tf.placeholder(TFloat32.class);
    private final List<Integer> sizes;
    private final int[] shape;
    private final double divergenceWeight;
    private final Operand<TFloat32> loss;
    private final Operand<TFloat32> drawn;

    /** The sizes are the decoder's, from the latent to the pixels. The encoder mirrors them. */
    Autoencoder(
            List<Integer> sizes,
            int[] shape,
            double divergenceWeight,
            double sparsity,
            RandomGenerator random) {
        super(Parallel.threads());
        this.sizes = sizes;
        this.shape = shape;
        this.divergenceWeight = divergenceWeight;
        int k = sizes.getFirst();
        List<Integer> encoderSizes = new ArrayList<>(sizes.reversed());
        encoderSizes.set(sizes.size() - 1, 2 * k);
        List<DenseLayer> decoder = DenseLayer.chain("decoder", sizes, (_, size) -> variable(size));
        Operand<TFloat32> code =
                DenseLayer.apply(
                        tf,
                        DenseLayer.chain("encoder", encoderSizes, (_, size) -> variable(size)),
                        images);
        Operand<TFloat32> mean = tf.slice(code, tf.array(0, 0), tf.array(-1, k));
        Operand<TFloat32> logSigma = tf.slice(code, tf.array(0, k), tf.array(-1, k));
        Operand<TFloat32> sigma = tf.math.exp(logSigma);
        List<Operand<TFloat32>> outputs =
                DenseLayer.outputs(tf, decoder, tf.math.add(mean, tf.math.mul(sigma, noise)));
        Operand<TFloat32> logits = outputs.removeLast();
        Operand<TFloat32> activity =
                tf.math.mul(
                        tf.constant((float) sparsity),
                        tf.math.addN(outputs.stream().map(this::total).toList()));
        Operand<TFloat32> entropy =
                tf.math.sub(tf.math.softplus(logits), tf.math.mul(images, logits));
        Operand<TFloat32> squares =
                tf.math.sub(
                        tf.math.add(tf.math.square(mean), tf.math.square(sigma)), tf.constant(1f));
        Operand<TFloat32> divergence =
                tf.math.sub(tf.math.mul(squares, tf.constant(0.5f)), logSigma);
        loss =
                tf.math.addN(
                        List.of(total(entropy), activity, tf.math.mul(ramped, total(divergence))));
        drawn = tf.math.sigmoid(DenseLayer.apply(tf, decoder, noise));
        // Glorot's uniform kernels, and zero biases.
        finish(size ->
                Vectors.of(
                        NdArray.size(size),
                        _ ->
                                size.length == 2
                                        ? random.nextDouble(-1, 1)
                                                * Math.sqrt(6.0 / (size[0] + size[1]))
                                        : 0));
    }

    private Operand<TFloat32> total(Operand<TFloat32> values) {
        return tf.reduceSum(values, tf.array(0, 1));
    }

    @Override
    Operand<TFloat32> loss() {
        return loss;
    }

    /** The paper's rate, slowing to zero over the second half. */
    @Override
    double learningRate(double done) {
        return RATE * Math.min(1, 2 * (1 - done));
    }

    @Override
    Feeds feed(List<float[]> batch, double done, RandomGenerator random) {
        int[] rows = {batch.size(), sizes.getLast()};
        Feeds feeds = new Feeds(session);
        feeds.add(images, NdArray.stack(NdArray.unnamed(rows), batch).real(), rows);
        feeds.add(
                noise,
                Noise.gaussian(new float[batch.size() * sizes.getFirst()], random),
                batch.size(),
                sizes.getFirst());
        feeds.add(ramped, new float[] {(float) (divergenceWeight * Math.min(1, done / RAMP))});
        return feeds;
    }

    @Override
    NdArray samples(List<float[]> examples) {
        try (Feeds feeds =
                feed(
                        Collections.nCopies(SAMPLES, examples.getFirst()),
                        1,
                        new SplittableRandom(0))) {
            return Sheets.of(feeds.fetch(drawn), shape, SAMPLES / 2);
        }
    }

    /** A SavedModel that maps z, [batch, k], to image, [batch, height, width, channels]. */
    @Override
    void export(List<float[]> weights, Path folder) throws IOException {
        SavedModelWriter.write(
                folder,
                weights,
                "z",
                Shape.of(-1, sizes.getFirst()),
                (ops, z, stored) ->
                        ops.withName("image")
                                .reshape(
                                        ops.math.sigmoid(
                                                DenseLayer.apply(
                                                        ops,
                                                        DenseLayer.chain("decoder", sizes, stored),
                                                        z)),
                                        ops.array(
                                                -1,
                                                shape[0],
                                                shape[1],
                                                shape.length > 2 ? shape[2] : 1)));
    }
}
