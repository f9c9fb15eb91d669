package org.phaseless.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/**
 * The images to train on, each scaled so that its file's largest value is 1.
 *
 * @param names of their files, or their numbers in a stack
 * @param images each [height, width] or, if all have colours, [height, width, 3]
 */
record Pictures(List<String> names, List<NdArray> images) {
    private static final long MOST_PIXELS = 1_000_000_000;

    /** The files of a folder may differ in size and depth. The reader is given each in turn. */
    static Pictures of(Map<String, Supplier<NdArray>> files, Runnable watch) {
        List<String> names = new ArrayList<>();
        List<NdArray> images = new ArrayList<>();
        AtomicLong pixels = new AtomicLong();
        files.forEach((name, file) -> {
            watch.run();
            List<NdArray> planes = split(name, file.get());
            if (pixels.addAndGet((long) planes.size() * planes.getFirst().real().length)
                    > MOST_PIXELS) {
                throw new BadInputException(
                        "With '%s' the images have more than %,d pixels; train on fewer.",
                        name, MOST_PIXELS);
            }
            for (int i = 0; i < planes.size(); i++) {
                names.add(files.size() == 1 ? String.valueOf(i + 1) : name);
                images.add(planes.get(i));
            }
        });
        if (images.stream().allMatch(image -> Vectors.mean(image.real()) == 0)) {
            throw new BadInputException("The images to train on are all black.");
        }
        return new Pictures(
                names,
                images.stream().allMatch(image -> image.rank() == 3)
                        ? images
                        : images.stream().map(image -> grey(image, -1)).toList());
    }

    private static List<NdArray> split(String name, NdArray stack) {
        int[] all = stack.shape();
        int rank = stack.isColour() || (all.length > 2 && all[all.length - 1] <= 3) ? 3 : 2;
        if (stack.isComplex() || all.length < rank || (rank == 3 && all[all.length - 1] == 2)) {
            throw new BadInputException(
                    "'%s' must hold real images, grey or of three colours, but it is %s of shape"
                            + " %s.",
                    name, stack.isComplex() ? "complex," : "an array", NdArray.describe(all));
        }
        float highest = Float.MIN_NORMAL;
        for (float value : stack.real()) {
            if (!(value >= 0 && Float.isFinite(value))) {
                throw new BadInputException(
                        "The images to train on must be finite and not negative, but '%s' holds the"
                                + " value %s.",
                        name, value);
            }
            highest = Math.max(highest, value);
        }
        int[] shape =
                Arrays.copyOfRange(
                        all,
                        all.length - rank,
                        all.length - (rank == 3 && all[all.length - 1] == 1 ? 1 : 0));
        int pixels = NdArray.size(shape);
        double scale = 1.0 / highest;
        return IntStream.range(0, stack.real().length / pixels)
                .mapToObj(i ->
                        NdArray.of(
                                Vectors.of(
                                        pixels,
                                        p -> Math.min(1, scale * stack.real()[i * pixels + p])),
                                shape))
                .toList();
    }

    /** One colour of an image, or for -1 the mean of them. */
    static NdArray grey(NdArray image, int colour) {
        float[] v = image.real();
        return image.rank() == 2
                ? image
                : NdArray.of(
                        Vectors.of(
                                v.length / 3,
                                i ->
                                        colour >= 0
                                                ? v[3 * i + colour]
                                                : (v[3 * i] + v[3 * i + 1] + v[3 * i + 2]) / 3),
                        image.shape()[0],
                        image.shape()[1]);
    }

    /**
     * The images that are kept back for validation: a tenth of the files, so that none of their
     * pixels is trained on.
     */
    Set<String> keptBack(RandomGenerator random, int most) {
        List<String> distinct = new ArrayList<>(new LinkedHashSet<>(names));
        Collections.shuffle(distinct, random);
        return Set.copyOf(
                distinct.subList(
                        0, distinct.size() == 1 ? 0 : Math.clamp(distinct.size() / 10, 1, most)));
    }
}
