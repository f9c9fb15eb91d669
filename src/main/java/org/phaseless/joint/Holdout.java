package org.phaseless.joint;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.phaseless.math.Parameter;
import org.phaseless.math.Vectors;

/**
 * What a fit is kept from seeing for a while: whole frames, or where there are too few, scattered
 * pixels.
 */
final class Holdout {
    private static final double SHARE = 0.1;

    private final JointFit fit;
    private final int[] frames;
    private final float[] pixels;

    private Holdout(JointFit fit, int[] frames, float[] pixels) {
        this.fit = fit;
        this.frames = frames;
        this.pixels = pixels;
    }

    /**
     * Takes the frames out of the fit. If there are none, it takes random pixels of every frame.
     */
    static Holdout of(JointFit fit, int[] frames) {
        if (frames.length > 0) {
            fit.setFrames(others(fit.optics().frames(), frames));
            return new Holdout(fit, frames, new float[0]);
        }
        SplittableRandom random = new SplittableRandom(1);
        return ofPixels(
                fit,
                Vectors.of(fit.optics().frame().size(), _ -> random.nextDouble() < SHARE ? 1 : 0));
    }

    /** Takes the marked pixels of every frame out of the fit. */
    static Holdout ofPixels(JointFit fit, float[] pixels) {
        for (int j : fit.frames()) {
            float[] weights = fit.camera().frames().weights()[j];
            fit.camera()
                    .setWeights(j, Vectors.of(weights.length, i -> pixels[i] > 0 ? 0 : weights[i]));
        }
        return new Holdout(fit, fit.frames(), pixels);
    }

    static int[] others(int count, int[] some) {
        BitSet rest = new BitSet();
        rest.set(0, count);
        Arrays.stream(some).forEach(rest::clear);
        return rest.stream().toArray();
    }

    boolean isOfFrames() {
        return pixels.length == 0;
    }

    int[] frames() {
        return frames;
    }

    /**
     * Held-out frames first get their own drift and brightness, if those are among the free
     * parameters.
     */
    Score score(List<Parameter> free) {
        float[][] measured = fit.camera().frames().weights();
        if (isOfFrames()) {
            fit.align(frames, free);
            return Score.of(fit, frames, j -> measured[j]);
        }
        return Score.of(
                fit, frames, j -> Vectors.of(pixels.length, i -> pixels[i] * measured[j][i]));
    }

    void rejoin() {
        fit.setFrames(IntStream.range(0, fit.optics().frames()).toArray());
        Arrays.stream(frames)
                .forEach(j -> fit.camera().setWeights(j, fit.camera().frames().weights()[j]));
    }
}
