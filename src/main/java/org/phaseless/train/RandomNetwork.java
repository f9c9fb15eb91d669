package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;
import org.tensorflow.ndarray.Shape;

/**
 * A generator that has learnt nothing: dense layers with Gaussian weights and no biases, and a ReLU
 * after each.
 */
public final class RandomNetwork {
    private RandomNetwork() {}

    public static void write(Path folder, List<Integer> sizes, long seed) throws IOException {
        RandomGenerator random = new SplittableRandom(seed);
        List<float[]> weights =
                IntStream.range(1, sizes.size())
                        .boxed()
                        .flatMap(i ->
                                Stream.of(
                                        Vectors.of(
                                                sizes.get(i - 1) * sizes.get(i),
                                                _ ->
                                                        random.nextGaussian()
                                                                * Math.sqrt(
                                                                        2.0 / sizes.get(i - 1))),
                                        new float[sizes.get(i)]))
                        .toList();
        SavedModelWriter.write(
                folder,
                weights,
                "z",
                Shape.of(-1, sizes.getFirst()),
                (tf, z, stored) ->
                        tf.withName("image")
                                .nn
                                .relu(
                                        DenseLayer.apply(
                                                tf, DenseLayer.chain("layer", sizes, stored), z)));
    }
}
