package org.phaseless.network;

import java.util.function.BiConsumer;
import org.phaseless.math.Gemm;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.SparseProduct;

/** A dense layer. Where a ReLU comes before or after it, the inactive units are skipped. */
final class Dense implements Layer {
    @FunctionalInterface
    private interface Back {
        void pull(float[][] gradient, float[][] in, float[][] result);
    }

    private final BiConsumer<float[][], float[][]> there;
    private final Back back;
    private final long multiplications;

    Dense(
            int inputs,
            PackedMatrix.Entries weights,
            float[] bias,
            boolean afterRelu,
            boolean beforeRelu) {
        int outputs = bias.length;
        multiplications = (long) inputs * outputs;
        SparseProduct sparse =
                afterRelu && SparseProduct.suits(inputs, outputs)
                        ? new SparseProduct(inputs, weights, bias)
                        : null;
        there =
                sparse != null
                        ? sparse::multiply
                        : new Gemm(new PackedMatrix(inputs, outputs, weights, bias))::multiply;
        if (sparse != null && !beforeRelu) {
            back = sparse::multiplyTransposed;
        } else {
            BiConsumer<float[][], float[][]> transposed =
                    beforeRelu && SparseProduct.suits(outputs, inputs)
                            ? new SparseProduct(outputs, weights.transposed(), new float[inputs])
                                    ::multiply
                            : new Gemm(new PackedMatrix(outputs, inputs, weights.transposed()))
                                    ::multiply;
            back = (gradient, _, result) -> transposed.accept(gradient, result);
        }
    }

    @Override
    public long multiplications() {
        return multiplications;
    }

    @Override
    public void forward(Ports ports) {
        there.accept(ports.in(), ports.out());
    }

    @Override
    public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
        back.pull(gradient, ports.in(), result);
    }
}
