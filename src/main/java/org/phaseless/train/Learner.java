package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.network.TensorFlowSessions;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.Output;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Op;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/** A network in TensorFlow, with Adam steps on its loss. */
abstract class Learner implements AutoCloseable {
    private static final float BETA_1 = 0.9f;
    private static final float BETA_2 = 0.995f;

    /** The mean loss of some images, and the device that computed it. */
    record Evaluation(double loss, String device) {}

    final Graph graph = new Graph();
    final Ops tf = Ops.create(graph);
    final Session session;
    private final Operand<TFloat32> rate = tf.placeholder(TFloat32.class);
    private final List<Operand<TFloat32>> variables = new ArrayList<>();
    private final List<Op> updates = new ArrayList<>();
    private int steps;

    Learner(int threads) {
        session = TensorFlowSessions.open(graph, threads);
    }

    /** The sum of a batch's losses. */
    abstract Operand<TFloat32> loss();

    /** The inputs for a batch, when this share of the training is done. */
    abstract Feeds feed(List<float[]> batch, double done, RandomGenerator random);

    abstract double learningRate(double done);

    /** Writes the prior with these weights as a SavedModel. */
    abstract void export(List<float[]> weights, Path folder) throws IOException;

    /** Some of its images, side by side, to show how far it has come. */
    abstract NdArray samples(List<float[]> examples);

    final Operand<TFloat32> variable(Shape shape) {
        variables.add(tf.variable(shape, TFloat32.class));
        return variables.getLast();
    }

    /** Ends the construction: adds the steps, and gives each variable its first values. */
    final void finish(Function<int[], float[]> initial) {
        Output<?>[] gradients =
                graph.addGradients(
                        loss().asOutput(),
                        variables.stream().map(Operand::asOutput).toArray(Output<?>[]::new));
        // No variable changes until every gradient has been computed from the old values.
        Ops after =
                tf.withControlDependencies(Arrays.stream(gradients).map(Op.class::cast).toList());
        List<Operand<TFloat32>> moments = new ArrayList<>();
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
        assign(
                moments,
                moments.stream().map(moment -> new float[(int) moment.shape().size()]).toList());
        assign(variables, variables.stream().map(DenseLayer::shapeOf).map(initial).toList());
    }

    private void assign(List<Operand<TFloat32>> targets, List<float[]> values) {
        try (Feeds feeds = new Feeds(session)) {
            for (int i = 0; i < targets.size(); i++) {
                Operand<TFloat32> value = tf.placeholder(TFloat32.class);
                feeds.add(value, values.get(i), DenseLayer.shapeOf(targets.get(i)));
                feeds.runner().addTarget(tf.assign(targets.get(i), value));
            }
            feeds.runner().run().close();
        }
    }

    /** Goes on from stored weights. */
    final void load(List<float[]> weights) {
        if (!weights.stream()
                .map(values -> (long) values.length)
                .toList()
                .equals(variables.stream().map(variable -> variable.shape().size()).toList())) {
            throw new BadInputException(
                    "The training cannot be resumed with another kind, size or layers than it began"
                            + " with.");
        }
        assign(variables, weights);
    }

    final List<float[]> weights() {
        Session.Runner runner = session.runner();
        variables.forEach(runner::fetch);
        try (Result result = runner.run()) {
            return IntStream.range(0, result.size())
                    .mapToObj(i -> TensorFlowSessions.floats(result.get(i)))
                    .toList();
        }
    }

    final void step(List<float[]> batch, double done, RandomGenerator random) {
        steps++;
        try (Feeds feeds = feed(batch, done, random)) {
            feeds.add(
                    rate,
                    new float[] {
                        (float)
                                (learningRate(done)
                                        * Math.sqrt(1 - Math.pow(BETA_2, steps))
                                        / (1 - Math.pow(BETA_1, steps)))
                    });
            updates.forEach(feeds.runner()::addTarget);
            feeds.runner().run().close();
        }
    }

    /** With the same noise each time, and the loss as it is at the end of training. */
    final Evaluation evaluate(List<float[]> batch) {
        try (Feeds feeds = feed(batch, 1, new SplittableRandom(0));
                Result result =
                        feeds.runner()
                                .fetch(loss())
                                .setOptions(TensorFlowSessions.WITH_PLACEMENT)
                                .runAndFetchMetadata()) {
            return new Evaluation(
                    TensorFlowSessions.floats(result.get(0))[0] / batch.size(),
                    TensorFlowSessions.device(result));
        }
    }

    @Override
    public final void close() {
        session.close();
        graph.close();
    }
}
