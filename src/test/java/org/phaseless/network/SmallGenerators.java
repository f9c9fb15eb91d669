package org.phaseless.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.op.core.Placeholder;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.SavedModel;
import org.tensorflow.proto.SignatureDef;
import org.tensorflow.proto.TensorInfo;
import org.tensorflow.types.TFloat32;

/** Writes generators with random weights and any layers. */
final class SmallGenerators {
    private static final int LATENT = 8;

    private SmallGenerators() {}

    /**
     * Saves a generator whose dense layer gives a 5 x 6 x 4 image, on which the given layers
     * follow.
     */
    static void save(
            Path folder, int batch, BiFunction<Ops, Operand<TFloat32>, Operand<TFloat32>> layers)
            throws IOException {
        save(
                folder,
                List.of(Shape.of(batch, LATENT)),
                (tf, z) ->
                        layers.apply(
                                tf,
                                tf.reshape(
                                        tf.linalg.matMul(z.getFirst(), weights(tf, LATENT, 120)),
                                        tf.array(batch, 5, 6, 4))));
    }

    /** Saves any network of float inputs with these shapes. */
    static void save(
            Path folder,
            List<Shape> shapes,
            BiFunction<Ops, List<Operand<TFloat32>>, Operand<TFloat32>> network)
            throws IOException {
        try (Graph graph = new Graph()) {
            Ops tf = Ops.create(graph);
            SignatureDef.Builder signature =
                    SignatureDef.newBuilder().putOutputs("image", tensor("image").build());
            List<Operand<TFloat32>> inputs = new ArrayList<>();
            for (Shape shape : shapes) {
                String name = inputs.isEmpty() ? "z" : "label";
                inputs.add(tf.withName(name).placeholder(TFloat32.class, Placeholder.shape(shape)));
                TensorInfo.Builder input = tensor(name);
                Arrays.stream(shape.asArray())
                        .forEach(size ->
                                input.getTensorShapeBuilder().addDimBuilder().setSize(size));
                signature.putInputs(name, input.build());
            }
            tf.withName("image").identity(network.apply(tf, inputs));
            MetaGraphDef.Builder meta =
                    MetaGraphDef.newBuilder()
                            .setGraphDef(graph.toGraphDef())
                            .putSignatureDef("serving_default", signature.build());
            meta.getMetaInfoDefBuilder().addTags("serve");
            Files.write(
                    folder.resolve("saved_model.pb"),
                    SavedModel.newBuilder().addMetaGraphs(meta).build().toByteArray());
        }
    }

    static Operand<TFloat32> weights(Ops tf, int... shape) {
        try (TFloat32 tensor =
                TensorFlowSessions.tensor(
                        Fixtures.gaussian(NdArray.size(shape), shape.length), shape)) {
            return tf.constantOf(tensor);
        }
    }

    static Operand<TFloat32> convolve(
            Ops tf, Operand<TFloat32> x, int size, int channels, long stride, String padding) {
        Operand<TFloat32> sums =
                tf.nn.conv2d(
                        x,
                        weights(tf, size, size, (int) x.shape().get(3), channels),
                        List.of(1L, stride, stride, 1L),
                        padding);
        return tf.nn.biasAdd(sums, weights(tf, channels));
    }

    private static TensorInfo.Builder tensor(String name) {
        return TensorInfo.newBuilder().setName(name + ":0").setDtype(DataType.DT_FLOAT);
    }
}
