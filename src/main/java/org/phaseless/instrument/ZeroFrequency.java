package org.phaseless.instrument;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Quantiles;

/**
 * Where a pattern has the undiffracted beam: as after NumPy's fftshift, or as its fft2 leaves it.
 */
public enum ZeroFrequency {
    /** Where the light is; at the centre in a simulation. */
    AUTO,
    CENTRE,
    CORNER;

    boolean isCentred(Scene scene, Grid frame) {
        NdArray input = scene.input();
        if (this != AUTO || input == null) {
            return this != CORNER;
        }
        // The frames' axis may lie anywhere, so the last axis that is as long as a frame's width
        // stands for it.
        int[] shape = input.shape();
        int axis =
                IntStream.range(0, shape.length)
                        .filter(i ->
                                shape[i] == frame.width() && !Objects.equals(i, scene.framesAxis()))
                        .max()
                        .orElseThrow();
        int stride = NdArray.size(Arrays.copyOfRange(shape, axis + 1, shape.length));
        float[] values = input.real();
        double towardsCorner = 0;
        for (int i :
                Quantiles.sample(
                        values.length,
                        1 << 17,
                        i ->
                                values[i] > 0
                                        && values[i] < Float.POSITIVE_INFINITY
                                        && values[i] != input.details().ceiling())) {
            towardsCorner +=
                    Math.sqrt(values[i])
                            * Math.cos(2 * Math.PI * (i / stride % frame.width()) / frame.width());
        }
        return towardsCorner < 0;
    }
}
