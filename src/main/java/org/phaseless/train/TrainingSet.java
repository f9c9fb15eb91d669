package org.phaseless.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;

/**
 * Images of one size, scaled to 0..1, of which some are kept back for validation.
 *
 * @param shape of one image: [height, width] or [height, width, 3]
 */
record TrainingSet(int[] shape, List<float[]> training, List<float[]> validation) {
    private static final int FEWEST = 20;
    private static final int MOST_VALIDATION = 1000;

    static TrainingSet of(NdArray stack, RandomGenerator random) {
        int[] all = stack.shape();
        int rank = stack.isColour() || (all.length == 4 && all[3] <= 3) ? 3 : 2;
        if (stack.isComplex() || all.length <= rank) {
            throw new BadInputException(
                    "The images to train on must be a real stack, images x height x width, not %s"
                            + " of shape %s.",
                    stack.isComplex() ? "a complex array" : "an array", NdArray.describe(all));
        }
        int[] shape = Arrays.copyOfRange(all, all.length - rank, all.length);
        int pixels = NdArray.size(shape);
        int count = stack.real().length / pixels;
        if (count < FEWEST) {
            throw new BadInputException(
                    "Training needs at least %d images, and there are %d.", FEWEST, count);
        }
        float highest = 0;
        for (float value : stack.real()) {
            if (!(value >= 0 && Float.isFinite(value))) {
                throw new BadInputException(
                        "The images to train on must be finite and not negative, but hold the value"
                                + " %s.",
                        value);
            }
            highest = Math.max(highest, value);
        }
        if (highest == 0) {
            throw new BadInputException("The images to train on are all black.");
        }
        List<float[]> images = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            float[] image = stack.vector(i, pixels);
            for (int p = 0; p < pixels; p++) {
                image[p] /= highest;
            }
            images.add(image);
        }
        Collections.shuffle(images, random);
        int kept = Math.min(MOST_VALIDATION, count / 10);
        return new TrainingSet(
                shape,
                new ArrayList<>(images.subList(kept, count)),
                List.copyOf(images.subList(0, kept)));
    }
}
