package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.phaseless.network.TensorFlowSessions;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.Session;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.op.core.Placeholder;
import org.tensorflow.types.TFloat32;

/**
 * A trained decoder.
 *
 * @param sizes of its layers, from the latent vector to the pixels
 * @param weights each layer's kernel and then its bias
 */
record Decoder(List<Integer> sizes, List<float[]> weights) {
    /** Writes a SavedModel that maps z, [batch, k], to image, [batch, height, width, channels]. */
    void export(Path folder, int[] imageShape) throws IOException {
        try (Graph graph = new Graph();
                Session session = TensorFlowSessions.open(graph, 1)) {
            Ops tf = Ops.create(graph);
            SavedModelWriter writer = new SavedModelWriter(graph, session);
            Iterator<float[]> values = weights.iterator();
            Operand<TFloat32> z =
                    tf.withName("z")
                            .placeholder(
                                    TFloat32.class,
                                    Placeholder.shape(Shape.of(-1, sizes.getFirst())));
            List<DenseLayer> layers =
                    DenseLayer.chain(
                            "decoder",
                            sizes,
                            (name, shape) -> writer.variable(name, shape, values.next()));
            int[] shape = {
                -1, imageShape[0], imageShape[1], imageShape.length > 2 ? imageShape[2] : 1
            };
            writer.write(
                    folder,
                    z,
                    tf.withName("image")
                            .reshape(
                                    tf.math.sigmoid(DenseLayer.apply(tf, layers, z)),
                                    tf.constant(shape)));
        }
    }
}
