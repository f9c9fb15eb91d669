package org.phaseless.prior;

import org.phaseless.math.Vectors;
import org.phaseless.network.Activation;

/** An image near a generator's range, as {@link Deviation} defines it, and its derivatives. */
public final class NearImage {
    private final Deviation deviation;
    private final float low;
    private final float high;

    /** One side of the blur's kernel, and the distances between neighbours along each axis. */
    private final float[] taps;

    private final int[] strides;
    private final float[] free;
    private final float[] blurred;
    private final float[] spare;

    public NearImage(Generator generator, Deviation deviation) {
        this.deviation = deviation;
        low =
                generator.ending() instanceof Activation.Logistic logistic
                        ? logistic.low()
                        : Float.NEGATIVE_INFINITY;
        high =
                generator.ending() instanceof Activation.Logistic logistic
                        ? low + logistic.span()
                        : Float.POSITIVE_INFINITY;
        int[] shape = generator.shape();
        int channels = shape.length > 2 ? shape[2] : 1;
        strides = shape.length == 1 ? new int[] {1} : new int[] {channels, shape[1] * channels};
        taps = new float[1 + (int) Math.round(2.5 * deviation.width())];
        for (int i = 0; i < taps.length; i++) {
            taps[i] =
                    i == 0
                            ? 1
                            : (float)
                                    Math.exp(-i * i / (2 * deviation.width() * deviation.width()));
        }
        Vectors.scale(taps, 1 / Math.sqrt(2 * Vectors.dot(taps, taps) - 1));
        free = new float[generator.pixels()];
        blurred = new float[free.length];
        spare = new float[free.length];
    }

    /** Draws the image of the given logits and white noise w, and notes which pixels it clipped. */
    public void draw(float[] logits, float[] w, float[] image) {
        blur(w, blurred);
        float offset = (float) deviation.offset();
        float gain = (float) deviation.gain();
        float floor = (float) deviation.floor();
        for (int i = 0; i < image.length; i++) {
            blurred[i] += offset + gain * Math.max(logits[i], floor);
        }
        for (int i = 0; i < image.length; i++) {
            image[i] = Math.min(high, Math.max(low, blurred[i]));
        }
        // 1 where the clip changed nothing and 0 elsewhere, without a branch.
        for (int i = 0; i < image.length; i++) {
            free[i] = Math.max(0, 1 - 1e12f * Math.abs(image[i] - blurred[i]));
        }
    }

    /** The change in the last image for a small change in w. */
    public void pushForward(float[] change, float[] result) {
        blur(change, result);
        Vectors.multiply(result, free);
    }

    /** Turns a gradient in the last image into that in w. It also masks the given one in place. */
    public void pullBack(float[] gradient, float[] result) {
        Vectors.multiply(gradient, free);
        blur(gradient, result);
    }

    /** Turns the gradient that {@link #pullBack} has masked into that in the logits, in place. */
    public void toLogits(float[] logits, float[] gradient) {
        float gain = (float) deviation.gain();
        float floor = (float) deviation.floor();
        for (int i = 0; i < gradient.length; i++) {
            gradient[i] *= Math.min(gain, Math.max(0, 1e6f * (logits[i] - floor)));
        }
    }

    /** Writes amplitude K w. A row's end runs on into the next row, which keeps K symmetric. */
    private void blur(float[] w, float[] result) {
        float[] from = w;
        for (int axis = 0; axis < strides.length; axis++) {
            boolean last = axis == strides.length - 1;
            float[] to = last ? result : spare;
            float factor = last ? (float) deviation.amplitude() : 1;
            Vectors.copy(from, to);
            Vectors.scale(to, factor * taps[0]);
            for (int tap = 1; tap < taps.length && tap * strides[axis] < to.length; tap++) {
                int shift = tap * strides[axis];
                Vectors.add(to, 0, factor * taps[tap], from, shift, to.length - shift);
                Vectors.add(to, shift, factor * taps[tap], from, 0, to.length - shift);
            }
            from = to;
        }
    }
}
