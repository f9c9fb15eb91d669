package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import org.phaseless.image.NdArray;
import org.phaseless.image.Sheets;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TInt32;

/**
 * A U-Net at a half, a quarter and an eighth of the resolution that predicts the noise in a grey
 * image, given its level s. It minimises the squared error over s. It has no biases, so it works at
 * any scale (Mohan and others, 2020).
 */
final class DenoisingNetwork extends Learner {
    static final int SIDE = 64;

    private static final double RATE = 0.0025;
    private static final double WARM_UP = 0.04;
    private static final double[] LEVELS = {0.008, 0.45};
    private static final int FINE = 24;
    private static final int COARSE = 48;

    private final Operand<TFloat32> input = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> noise = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> weights = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> predicted;
    private final Operand<TFloat32> loss;

    DenoisingNetwork(RandomGenerator random) {
        super(Parallel.threads());
        predicted = network(tf, input, (_, shape) -> variable(shape));
        loss =
                tf.reduceSum(
                        tf.math.mul(weights, tf.math.square(tf.math.sub(predicted, noise))),
                        tf.array(0, 1, 2, 3));
        // Smaller than He's kernels, as skips add up; the last layer starts near zero.
        finish(shape ->
                Vectors.of(
                        NdArray.size(shape),
                        _ ->
                                random.nextGaussian()
                                        * (shape[2] == 1
                                                ? 0.01
                                                : Math.sqrt(
                                                        1.0 / (shape[0] * shape[1] * shape[2])))));
    }

    private static Operand<TFloat32> network(
            Ops tf, Operand<TFloat32> input, BiFunction<String, Shape, Operand<TFloat32>> kernel) {
        Layers layers = new Layers(tf, kernel);
        Operand<TFloat32> half =
                layers.block(layers.convolve("in", input, 4, 2, FINE), "half", FINE);
        Operand<TFloat32> quarter =
                layers.block(layers.convolve("down1", half, 2, FINE, COARSE), "quarter", COARSE);
        Operand<TFloat32> eighth =
                layers.block(
                        layers.block(
                                layers.convolve("down2", quarter, 2, COARSE, COARSE),
                                "eighth",
                                COARSE),
                        "eighth2",
                        COARSE);
        quarter =
                layers.block(
                        tf.math.add(
                                quarter,
                                layers.enlarge(
                                        "up2", eighth, tf.shape(quarter), 2, COARSE, COARSE)),
                        "quarter2",
                        COARSE);
        half =
                layers.block(
                        tf.math.add(
                                half,
                                layers.enlarge("up1", quarter, tf.shape(half), 2, FINE, COARSE)),
                        "half2",
                        FINE);
        return layers.enlarge(
                "out", half, tf.math.sub(tf.shape(input), tf.array(0, 0, 0, 1)), 4, 1, FINE);
    }

    private record Layers(Ops tf, BiFunction<String, Shape, Operand<TFloat32>> kernel) {
        /** An even size halves the resolution. */
        Operand<TFloat32> convolve(String name, Operand<TFloat32> x, int size, int from, int to) {
            long stride = size == 3 ? 1 : 2;
            return tf.nn.conv2d(
                    x,
                    kernel.apply(name, Shape.of(size, size, from, to)),
                    List.of(1L, stride, stride, 1L),
                    "SAME");
        }

        Operand<TFloat32> block(Operand<TFloat32> x, String name, int channels) {
            return tf.math.add(x, convolve(name, tf.nn.relu(x), 3, channels, channels));
        }

        Operand<TFloat32> enlarge(
                String name,
                Operand<TFloat32> x,
                Operand<TInt32> shape,
                int size,
                int to,
                int from) {
            return tf.nn.conv2dBackpropInput(
                    shape,
                    kernel.apply(name, Shape.of(size, size, to, from)),
                    x,
                    List.of(1L, 2L, 2L, 1L),
                    "SAME");
        }
    }

    @Override
    Operand<TFloat32> loss() {
        return loss;
    }

    @Override
    double learningRate(double done) {
        return RATE * Math.min((done + 1e-3) / WARM_UP, (1 - done) / (1 - WARM_UP));
    }

    @Override
    Feeds feed(List<float[]> batch, double done, RandomGenerator random) {
        int pixels = SIDE * SIDE;
        float[] levels =
                Vectors.of(
                        batch.size(),
                        i ->
                                LEVELS[0]
                                        * Math.pow(
                                                LEVELS[1] / LEVELS[0],
                                                (i + random.nextDouble()) / batch.size()));
        float[] added =
                Vectors.of(batch.size() * pixels, i -> levels[i / pixels] * random.nextGaussian());
        Feeds feeds = new Feeds(session);
        feeds.add(
                input,
                Vectors.of(
                        2 * added.length,
                        i ->
                                i % 2 == 1
                                        ? levels[i / 2 / pixels]
                                        : batch.get(i / 2 / pixels)[i / 2 % pixels] + added[i / 2]),
                batch.size(),
                SIDE,
                SIDE,
                2);
        feeds.add(noise, added, batch.size(), SIDE, SIDE, 1);
        feeds.add(weights, Vectors.of(levels.length, i -> 1 / levels[i]), batch.size(), 1, 1, 1);
        return feeds;
    }

    /** Noisy patches, above the same ones denoised. */
    @Override
    NdArray samples(List<float[]> examples) {
        List<float[]> some = examples.stream().limit(4).toList();
        try (Feeds feeds = feed(some, 1, new SplittableRandom(0));
                Feeds again = feed(some, 1, new SplittableRandom(0))) {
            float[] pairs = feeds.fetch(tf.identity(input));
            float[] found = again.fetch(predicted);
            return Sheets.of(
                    Vectors.of(
                            pairs.length,
                            i ->
                                    pairs[2 * (i % found.length)]
                                            - (i < found.length ? 0 : found[i - found.length])),
                    new int[] {SIDE, SIDE},
                    some.size());
        }
    }

    /**
     * A SavedModel that maps an image and its noise level, [batch, height, width, 2], to its noise.
     */
    @Override
    void export(List<float[]> stored, Path folder) throws IOException {
        SavedModelWriter.write(
                folder,
                stored,
                "noisy",
                Shape.of(-1, -1, -1, 2),
                (ops, x, kernel) -> ops.withName("noise").identity(network(ops, x, kernel)));
    }
}
