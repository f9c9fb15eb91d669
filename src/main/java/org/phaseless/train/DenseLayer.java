package org.phaseless.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/** The variables of x W + b in a graph. */
record DenseLayer(Operand<TFloat32> kernel, Operand<TFloat32> bias) {
    /** Layers from each size to the next. The factory makes a variable from its name and shape. */
    static List<DenseLayer> chain(
            String name,
            List<Integer> sizes,
            BiFunction<String, Shape, Operand<TFloat32>> factory) {
        List<DenseLayer> layers = new ArrayList<>();
        for (int i = 1; i < sizes.size(); i++) {
            layers.add(
                    new DenseLayer(
                            factory.apply(
                                    name + "_" + i + "_kernel",
                                    Shape.of(sizes.get(i - 1), sizes.get(i))),
                            factory.apply(name + "_" + i + "_bias", Shape.of(sizes.get(i)))));
        }
        return layers;
    }

    /** Applies the layers in turn, with a ReLU after each but the last. */
    static Operand<TFloat32> apply(Ops tf, List<DenseLayer> layers, Operand<TFloat32> input) {
        return outputs(tf, layers, input).getLast();
    }

    /** What each layer gives, after its ReLU. */
    static List<Operand<TFloat32>> outputs(
            Ops tf, List<DenseLayer> layers, Operand<TFloat32> input) {
        List<Operand<TFloat32>> outputs = new ArrayList<>();
        for (DenseLayer layer : layers) {
            Operand<TFloat32> sum =
                    tf.nn.biasAdd(
                            tf.linalg.matMul(
                                    outputs.isEmpty() ? input : outputs.getLast(), layer.kernel),
                            layer.bias);
            outputs.add(outputs.size() + 1 < layers.size() ? tf.nn.relu(sum) : sum);
        }
        return outputs;
    }

    static int[] shapeOf(Operand<TFloat32> tensor) {
        return Arrays.stream(tensor.shape().asArray()).mapToInt(Math::toIntExact).toArray();
    }
}
