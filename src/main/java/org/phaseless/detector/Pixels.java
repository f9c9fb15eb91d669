package org.phaseless.detector;

import java.util.BitSet;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * What is done to recorded values before any fit: bad and saturated pixels, and dark and background
 * frames.
 */
public final class Pixels {
    /**
     * Where the background is dimmer than this share of its upper quartile, as behind a field stop,
     * nothing is measured.
     */
    private static final double UNLIT = 0.2;

    private Pixels() {}

    /**
     * In an image of integers, sets -1 and the type's largest value to NaN, as detectors mark bad
     * pixels so.
     */
    public static float[] withoutBad(float[] values, float ceiling) {
        for (int i = 0; ceiling > 0 && i < values.length; i++) {
            if (values[i] == ceiling || values[i] == -1) {
                values[i] = Float.NaN;
            }
        }
        return values;
    }

    /** The values at the maximum, if they are far more than those of the next value down. */
    public static BitSet plateau(float[] values) {
        float top = Float.NEGATIVE_INFINITY;
        float next = top;
        int atTop = 0;
        int atNext = 0;
        for (float value : values) {
            if (value >= next && value < Float.POSITIVE_INFINITY) {
                if (value > top) {
                    next = top;
                    atNext = atTop;
                    top = value;
                    atTop = 0;
                } else if (value > next && value < top) {
                    next = value;
                    atNext = 0;
                }
                atTop += value == top ? 1 : 0;
                atNext += value == next ? 1 : 0;
            }
        }
        BitSet plateau = new BitSet();
        for (int i = 0;
                atTop >= 8 + 3L * atNext && atTop < values.length / 4 && i < values.length;
                i++) {
            if (values[i] == top) {
                plateau.set(i);
            }
        }
        return plateau;
    }

    /** The mean of a stack of frames, without their bad pixels. */
    public static float[] meanFrame(NdArray stack, int pixels) {
        float[] sum = new float[pixels];
        float[] count = new float[pixels];
        for (int frame = 0; frame < stack.real().length / pixels; frame++) {
            float[] values = withoutBad(stack.vector(frame, pixels), stack.details().ceiling());
            for (int i = 0; i < pixels; i++) {
                sum[i] += Float.isFinite(values[i]) ? values[i] : 0;
                count[i] += Float.isFinite(values[i]) ? 1 : 0;
            }
        }
        return Vectors.of(pixels, i -> sum[i] / count[i]);
    }

    /**
     * The factor that divides by a background, less its dark frame; NaN where that has no light.
     */
    public static float[] flatField(float[] background, float[] dark) {
        float[] light = Vectors.of(background.length, i -> background[i] - dark[i]);
        double bright =
                Quantiles.of(light, Vectors.of(light.length, i -> Float.isFinite(light[i]) ? 1 : 0))
                        .at(0.75);
        if (!(bright > 0)) {
            throw new BadInputException(
                    "The background is no brighter than the dark frame, so it cannot be divided"
                            + " by.");
        }
        return Vectors.of(light.length, i -> light[i] > UNLIT * bright ? 1 / light[i] : Double.NaN);
    }

    /** Subtracts the dark frame from each frame, and multiplies by the factor. */
    public static void correct(float[] values, float[] dark, float[] factor) {
        for (int from = 0; from < values.length; from += dark.length) {
            for (int i = 0; i < dark.length; i++) {
                values[from + i] = (values[from + i] - dark[i]) * factor[i];
            }
        }
    }
}
