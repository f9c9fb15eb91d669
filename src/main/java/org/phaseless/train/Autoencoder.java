package org.phaseless.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.network.TensorFlowSessions;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.Output;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.op.Op;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/**
 * A dense variational autoencoder (Kingma and Welling, 2014) in TensorFlow, with its Adam steps.
 * The loss for an image is its cross-entropy plus a weight times the latent's divergence from N(0,
 * I), and another times the sum of the decoder's hidden activations.
 */
final class Autoencoder implements AutoCloseable {
    private static final float BETA_1 = 0.9f;
    private static final float BETA_2 = 0.999f;

    private final Graph graph = new Graph();
    private final Ops tf = Ops.create(graph);
    private final Operand<TFloat32> images = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> noise = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> divergenceWeight = tf.placeholder(TFloat32.class);
    private final Operand<TFloat32> rate = tf.placeholder(TFloat32.class);
    private final Session session;
    private final List<Integer> sizes;
    private final List<DenseLayer> decoder;
    private final Operand<TFloat32> loss;
    private final Op update;
    private int steps;

    /** The sizes are the decoder's, from the latent to the pixels. The encoder mirrors them. */
    Autoencoder(List<Integer> sizes, double sparsity, int threads, RandomGenerator random) {
        this.sizes = sizes;
        session = TensorFlowSessions.open(graph, threads);
        int k = sizes.getFirst();
        List<Integer> encoderSizes = new ArrayList<>(sizes.reversed());
        encoderSizes.set(sizes.size() - 1, 2 * k);
        List<DenseLayer> encoder =
                DenseLayer.chain(
                        "encoder", encoderSizes, (_, shape) -> tf.variable(shape, TFloat32.class));
        decoder =
                DenseLayer.chain(
                        "decoder", sizes, (_, shape) -> tf.variable(shape, TFloat32.class));

        Operand<TFloat32> code = DenseLayer.apply(tf, encoder, images);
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
                        List.of(
                                total(entropy),
                                activity,
                                tf.math.mul(divergenceWeight, total(divergence))));

        List<Operand<TFloat32>> variables = new ArrayList<>(DenseLayer.variables(encoder));
        variables.addAll(DenseLayer.variables(decoder));
        update = adam(variables);
        assign(variables, shape -> initial(shape, random));
    }

    private void assign(List<Operand<TFloat32>> variables, Function<int[], float[]> values) {
        try (Feeds feeds = new Feeds(session)) {
            for (Operand<TFloat32> variable : variables) {
                Operand<TFloat32> value = tf.placeholder(TFloat32.class);
                int[] shape = DenseLayer.shapeOf(variable);
                feeds.add(value, values.apply(shape), shape);
                feeds.runner().addTarget(tf.assign(variable, value));
            }
            feeds.runner().run().close();
        }
    }

    private Operand<TFloat32> total(Operand<TFloat32> values) {
        return tf.reduceSum(values, tf.array(0, 1));
    }

    /** Glorot's uniform kernels, and zero biases. */
    private static float[] initial(int[] shape, RandomGenerator random) {
        float[] values = new float[NdArray.size(shape)];
        for (int i = 0; shape.length == 2 && i < values.length; i++) {
            values[i] = (float) (random.nextDouble(-1, 1) * Math.sqrt(6.0 / (shape[0] + shape[1])));
        }
        return values;
    }

    private Op adam(List<Operand<TFloat32>> variables) {
        Output<?>[] gradients =
                graph.addGradients(
                        loss.asOutput(),
                        variables.stream().map(Operand::asOutput).toArray(Output<?>[]::new));
        // No variable changes until every gradient has been computed from the old values.
        Ops after =
                tf.withControlDependencies(Arrays.stream(gradients).map(Op.class::cast).toList());
        List<Operand<TFloat32>> moments = new ArrayList<>();
        List<Op> updates = new ArrayList<>();
        Operand<TFloat32> zero = tf.constant(0f);
        for (int i = 0; i < gradients.length; i++) {
            Operand<TFloat32> first = tf.variable(variables.get(i).shape(), TFloat32.class);
            Operand<TFloat32> second = tf.variable(variables.get(i).shape(), TFloat32.class);
            moments.addAll(List.of(first, second));
            // The bias correction is in the rate, so both powers of beta are given as zero.
            updates.add(
                    after.train.applyAdam(
                            variables.get(i),
                            first,
                            second,
                            zero,
                            zero,
                            rate,
                            tf.constant(BETA_1),
                            tf.constant(BETA_2),
                            tf.constant(1e-6f),
                            gradients[i].expect(TFloat32.class)));
        }
        assign(moments, shape -> new float[NdArray.size(shape)]);
        return tf.withControlDependencies(updates).noOp();
    }

    void step(List<float[]> batch, double learningRate, double weight, RandomGenerator random) {
        steps++;
        try (Feeds feeds = feed(batch, weight, random)) {
            feeds.add(
                    rate,
                    new float[] {
                        (float)
                                (learningRate
                                        * Math.sqrt(1 - Math.pow(BETA_2, steps))
                                        / (1 - Math.pow(BETA_1, steps)))
                    });
            feeds.runner().addTarget(update).run().close();
        }
    }

    /** The mean loss of some images, and the device that computed it. */
    record Evaluation(double loss, String device) {}

    Evaluation evaluate(List<float[]> batch, double weight, RandomGenerator random) {
        try (Feeds feeds = feed(batch, weight, random);
                Result result =
                        feeds.runner()
                                .fetch(loss)
                                .setOptions(TensorFlowSessions.WITH_PLACEMENT)
                                .runAndFetchMetadata()) {
            return new Evaluation(
                    TensorFlowSessions.floats(result.get(0))[0] / batch.size(),
                    TensorFlowSessions.device(result));
        }
    }

    private Feeds feed(List<float[]> batch, double weight, RandomGenerator random) {
        int[] shape = {batch.size(), sizes.getLast()};
        Feeds feeds = new Feeds(session);
        feeds.add(images, NdArray.stack(NdArray.unnamed(shape), batch).real(), shape);
        feeds.add(
                noise,
                Vectors.gaussian(new float[batch.size() * sizes.getFirst()], random),
                batch.size(),
                sizes.getFirst());
        feeds.add(divergenceWeight, new float[] {(float) weight});
        return feeds;
    }

    Decoder decoder() {
        Session.Runner runner = session.runner();
        DenseLayer.variables(decoder).forEach(runner::fetch);
        try (Result result = runner.run()) {
            return new Decoder(
                    sizes,
                    IntStream.range(0, result.size())
                            .mapToObj(i -> TensorFlowSessions.floats(result.get(i)))
                            .toList());
        }
    }

    @Override
    public void close() {
        session.close();
        graph.close();
    }
}
