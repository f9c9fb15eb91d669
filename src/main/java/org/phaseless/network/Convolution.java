package org.phaseless.network;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Vectors;

/** A convolution or a transposed one. Its gradient is the other of the two. */
final class Convolution implements Layer {
    /** Adds one direction of a filter's map to a batch. */
    interface Product {
        void add(float[][] in, float[][] out);
    }

    private final Filter filter;
    private final boolean transposed;
    private final Product there;

    /** The bias of a whole row of pixels. */
    private final float[] bias;

    /** Made when it is first needed, as a denoiser never goes backwards. */
    private @Nullable Product back;

    Convolution(Filter filter, boolean transposed, float[] bias) {
        this.filter = filter;
        this.transposed = transposed;
        int width = transposed ? filter.columns().fine() : filter.columns().coarse();
        this.bias = Vectors.of(width * bias.length, i -> bias[i % bias.length]);
        there = product(transposed);
    }

    private Product product(boolean toFine) {
        return Winograd.ifFaster(filter, toFine).orElseGet(() -> PatchProduct.of(filter, toFine));
    }

    private synchronized Product back() {
        back = back == null ? product(!transposed) : back;
        return back;
    }

    @Override
    public long multiplications() {
        return filter.multiplications();
    }

    @Override
    public void forward(Ports ports) {
        for (float[] out : ports.out()) {
            for (int at = 0; at < out.length; at += bias.length) {
                System.arraycopy(bias, 0, out, at, bias.length);
            }
        }
        there.add(ports.in(), ports.out());
    }

    @Override
    public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
        Arrays.stream(result).forEach(row -> Arrays.fill(row, 0));
        back().add(gradient, result);
    }
}
