package org.phaseless.network;

import java.util.Arrays;
import org.phaseless.math.Parallel;

/**
 * A dense layer, convolution or transposed convolution that is still being put together: biases and
 * batch normalisations that follow it fold into its weights. A dense layer is a filter of one
 * pixel.
 *
 * @param transposed whether it maps the filter's coarse side to its fine side
 */
record Linear(Filter filter, boolean transposed, float[] scale, float[] bias) {
    /** Multiplications in a sample above which the samples of a batch are worth a thread each. */
    private static final long WORTH_THREADS = 4_000_000;

    static Linear of(Filter filter, boolean transposed) {
        float[] ones = new float[transposed ? filter.fineChannels() : filter.coarseChannels()];
        Arrays.fill(ones, 1);
        return new Linear(filter, transposed, ones, new float[ones.length]);
    }

    int channels() {
        return bias.length;
    }

    /** This layer followed by a scale and a shift, which repeat along the channels. */
    Linear then(float[] factor, float[] shift) {
        Linear next = new Linear(filter, transposed, scale.clone(), bias.clone());
        for (int c = 0; c < channels(); c++) {
            next.scale[c] *= factor[c % factor.length];
            next.bias[c] = bias[c] * factor[c % factor.length] + shift[c % shift.length];
        }
        return next;
    }

    Layer toLayer(boolean afterRelu) {
        Filter scaled = filter.scaled(scale, transposed);
        long multiplications =
                (long) filter.coarsePixels() * filter.patchSize() * filter.coarseChannels();
        if (!transposed
                && filter.finePixels() == 1
                && filter.patchSize() == filter.fineChannels()) {
            return new Dense(filter.fineChannels(), channels(), scaled.weights(), bias, afterRelu);
        }
        float[] none = new float[transposed ? filter.coarseChannels() : filter.fineChannels()];
        return new Convolution(
                PatchProduct.of(scaled, transposed, bias),
                PatchProduct.of(scaled, !transposed, none),
                multiplications);
    }

    private record Convolution(PatchProduct there, PatchProduct back, long multiplications)
            implements Layer {
        @Override
        public void forward(Ports ports) {
            apply(there, ports.in(), ports.out());
        }

        @Override
        public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
            apply(back, gradient, result);
        }

        private void apply(PatchProduct product, float[][] in, float[][] out) {
            int shares = multiplications > WORTH_THREADS ? out.length : 1;
            Parallel.forEach(
                    shares,
                    share -> {
                        for (int row = share; row < out.length; row += shares) {
                            product.apply(in[row], out[row]);
                        }
                    });
        }
    }
}
