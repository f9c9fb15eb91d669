package org.phaseless.network;

import java.nio.FloatBuffer;
import java.util.Arrays;
import org.phaseless.BadInputException;
import org.phaseless.math.Vectors;
import org.tensorflow.Graph;
import org.tensorflow.Output;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.exceptions.TensorFlowException;
import org.tensorflow.op.Ops;
import org.tensorflow.proto.GraphDef;
import org.tensorflow.types.TFloat32;

/** Runs any flat graph in TensorFlow, on the GPU where there is one. */
final class TensorFlowEngine implements Engine {
    /** Pixels in one batch, beyond which only memory grows. */
    private static final int BATCH_PIXELS = 1 << 19;

    private final FlatGraph flat;
    private final Graph graph = new Graph();
    private final Session session;
    private final Output<?> latent;
    private final Output<?> logits;
    private final Output<?> logitGradient;
    private final Output<?> latentGradient;
    private final int[] logitShape;
    private final String device;

    TensorFlowEngine(FlatGraph flat, int threads) {
        this.flat = flat;
        session = TensorFlowSessions.open(graph, threads);
        try {
            graph.importGraphDef(
                    GraphDef.newBuilder()
                            .addAllNode(flat.nodes())
                            .setVersions(flat.versions())
                            .build());
            latent = graph.outputOrThrow(flat.input());
            logits = graph.outputOrThrow(flat.logits());
            logitGradient = Ops.create(graph).placeholder(TFloat32.class).asOutput();
            latentGradient =
                    graph.addGradients(
                                    "pullback",
                                    new Output<?>[] {logits},
                                    new Output<?>[] {latent},
                                    new Output<?>[] {logitGradient})[0];
            try (TFloat32 zeros = batch(new float[0][], 0, runRows(1), flat.inputShape());
                    Result result =
                            session.runner()
                                    .feed(latent, zeros)
                                    .fetch(logits)
                                    .setOptions(TensorFlowSessions.WITH_PLACEMENT)
                                    .runAndFetchMetadata()) {
                logitShape =
                        Arrays.stream(result.get(0).shape().asArray())
                                .mapToInt(Math::toIntExact)
                                .toArray();
                device = TensorFlowSessions.device(result);
            }
        } catch (TensorFlowException e) {
            session.close();
            graph.close();
            throw new BadInputException(
                    "TensorFlow cannot run or differentiate this generator: %s",
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    @Override
    public String name() {
        return "tensorflow";
    }

    @Override
    public String device() {
        return device;
    }

    @Override
    public int[] logitShape() {
        return Shapes.sample(logitShape);
    }

    @Override
    public int largestBatch() {
        return Math.max(1, BATCH_PIXELS / Shapes.sampleSize(logitShape));
    }

    @Override
    public boolean rowsAreIndependent() {
        return false;
    }

    @Override
    public Pass newPass(int rows) {
        return new TensorFlowPass(rows);
    }

    @Override
    public void close() {
        session.close();
        graph.close();
    }

    /** A graph that was exported for one batch size is run at that size, padded with zeros. */
    private int runRows(int wanted) {
        return flat.inputShape()[0] > 0 ? flat.inputShape()[0] : wanted;
    }

    private static TFloat32 batch(float[][] rows, int first, int count, int[] shape) {
        int size = Shapes.sampleSize(shape);
        float[] values = new float[count * size];
        for (int row = first; row < Math.min(rows.length, first + count); row++) {
            System.arraycopy(rows[row], 0, values, (row - first) * size, size);
        }
        return TensorFlowSessions.tensor(values, Shapes.withBatch(count, shape));
    }

    private final class TensorFlowPass implements Pass {
        private final float[][] latents;
        private final float[][] outputs;
        private final float[][] gradients;
        private final int stride;

        TensorFlowPass(int rows) {
            latents = new float[rows][flat.latentSize()];
            outputs = new float[rows][Shapes.sampleSize(logitShape)];
            gradients = new float[rows][flat.latentSize()];
            stride = runRows(rows);
        }

        @Override
        public float[][] forward(float[][] z) {
            for (int row = 0; row < latents.length; row++) {
                Vectors.copy(z[row], latents[row]);
            }
            for (int first = 0; first < latents.length; first += stride) {
                run(session.runner().fetch(logits), first, outputs);
            }
            return outputs;
        }

        @Override
        public float[][] backward(float[][] gradient) {
            for (int first = 0; first < latents.length; first += stride) {
                try (TFloat32 seed = batch(gradient, first, stride, logitShape)) {
                    run(
                            session.runner().feed(logitGradient, seed).fetch(latentGradient),
                            first,
                            gradients);
                }
            }
            return gradients;
        }

        private void run(Session.Runner runner, int first, float[][] into) {
            try (TFloat32 z = batch(latents, first, stride, flat.inputShape());
                    Result result = runner.feed(latent, z).run()) {
                FloatBuffer values = FloatBuffer.wrap(TensorFlowSessions.floats(result.get(0)));
                for (int row = first; row < Math.min(into.length, first + stride); row++) {
                    values.get(into[row]);
                }
            }
        }
    }
}
