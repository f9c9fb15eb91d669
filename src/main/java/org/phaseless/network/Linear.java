package org.phaseless.network;

import java.util.Arrays;

/**
 * A dense layer, convolution or transposed convolution that is still being put together: biases and
 * batch normalisations that follow it fold into its weights. A dense layer is a filter of one
 * pixel.
 *
 * @param transposed whether it maps the filter's coarse side to its fine side
 */
record Linear(Filter filter, boolean transposed, float[] scale, float[] bias) {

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

    Layer toLayer(boolean afterRelu, boolean beforeRelu) {
        Filter scaled = filter.scaled(scale, transposed);

        if (!transposed
                && filter.finePixels() == 1
                && filter.patchSize() == filter.fineChannels()) {
            return new Dense(filter.fineChannels(), scaled.weights(), bias, afterRelu, beforeRelu);
        }
        return new Convolution(scaled, transposed, bias);
    }
}
