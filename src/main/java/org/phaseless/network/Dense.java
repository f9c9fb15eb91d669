package org.phaseless.network;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Gemm;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.RowProducts;
import org.phaseless.math.Simd;
import org.phaseless.math.Vectors;

/**
 * A dense layer. After a ReLU, the gradient is needed only where the input is not zero, and where
 * that is seldom, only those products are taken.
 */
final class Dense implements Layer {
    /** Weights that stay in cache while a batch uses them. */
    private static final int BLOCK = 1 << 16;

    private final Gemm there;
    private final Gemm back;
    private final int inputs;
    private final int outputs;
    private final @Nullable RowProducts rows;

    Dense(int inputs, int outputs, PackedMatrix.Entries weights, float[] bias, boolean afterRelu) {
        this.inputs = inputs;
        this.outputs = outputs;
        there = new Gemm(new PackedMatrix(inputs, outputs, weights, bias));
        back = new Gemm(new PackedMatrix(outputs, inputs, weights.transposed()));
        rows =
                afterRelu && outputs % Simd.LANES == 0
                        ? new RowProducts(
                                Vectors.of(
                                        inputs * outputs,
                                        i -> weights.at(i / outputs, i % outputs)),
                                outputs)
                        : null;
    }

    @Override
    public long multiplications() {
        return (long) inputs * outputs;
    }

    @Override
    public void forward(Ports ports) {
        there.multiply(ports.in(), ports.out(), ports.in().length);
    }

    @Override
    public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
        if (rows == null) {
            back.multiply(gradient, result, result.length);
            return;
        }
        // The two ways round differently, so each sample chooses by itself.
        float[][] denseIn = new float[result.length][], denseOut = new float[result.length][];
        int[][] active = new int[result.length][];
        int dense = 0;
        for (int row = 0; row < result.length; row++) {
            active[row] = positive(ports.in()[row]);
            if (3 * active[row].length > inputs) {
                active[row] = new int[0];
                denseIn[dense] = gradient[row];
                denseOut[dense++] = result[row];
            }
            Arrays.fill(result[row], 0);
        }
        back.multiply(denseIn, denseOut, dense);
        pullBack(rows, active, gradient, result);
    }

    private static int[] positive(float[] values) {
        int[] indices = new int[values.length];
        int count = 0;
        for (int i = 0; i < values.length; i++) {
            indices[count] = i;
            count += -(Float.floatToRawIntBits(values[i]) & Integer.MAX_VALUE) >>> 31;
        }
        return Arrays.copyOf(indices, count);
    }

    private void pullBack(
            RowProducts weights, int[][] active, float[][] gradient, float[][] result) {
        int block = Math.max(16, BLOCK / outputs);
        int[] done = new int[active.length], chosen = new int[block + 8];
        float[] products = new float[block + 8];
        for (int end = block; end < inputs + block; end += block) {
            for (int row = 0; row < active.length; row++) {
                int count = 0;
                while (done[row] < active[row].length
                        && (active[row][done[row]] < end || count % 4 != 0)) {
                    chosen[count++] = active[row][done[row]++];
                }
                weights.multiply(chosen, count, gradient[row], products);
                for (int i = 0; i < count; i++) {
                    result[row][chosen[i]] = products[i];
                }
            }
        }
    }
}
