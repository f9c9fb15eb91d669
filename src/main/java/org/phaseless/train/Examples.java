package org.phaseless.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.option.Size;

/**
 * What a network learns from.
 *
 * @param shape of one example: [height, width] or [height, width, 3]
 * @param perEpoch the batches that cover the training images once
 * @param images how many images are trained on, and how many are kept back
 */
record Examples(
        int[] shape,
        Function<RandomGenerator, List<float[]>> batches,
        long perEpoch,
        List<float[]> validation,
        int[] images) {
    private static final int FEWEST_OBJECTS = 20;
    private static final int MOST_VALIDATION = 1000;
    private static final int OBJECTS = 100;
    private static final int PATCHES = 8;

    /** How much larger than its box a crop is. */
    private static final double MARGIN = 1.25;

    /**
     * Whole images, or crops around boxes. Those are also turned and mirrored, as a specimen has no
     * upright.
     */
    static Examples ofObjects(
            Pictures pictures, List<Box> boxes, @Nullable Size size, RandomGenerator random) {
        int[] first = pictures.images().getFirst().shape();
        int[] shape = first.clone();
        System.arraycopy(
                size != null ? size.shape() : boxes.isEmpty() ? first : new int[] {32, 32},
                0,
                shape,
                0,
                2);
        NdArray.size(OBJECTS, shape[0], shape[1]);
        Set<String> kept = pictures.keptBack(random, MOST_VALIDATION);
        List<Crop> training = new ArrayList<>();
        List<Crop> validation = new ArrayList<>();
        for (int i = 0; boxes.isEmpty() && i < pictures.images().size(); i++) {
            NdArray image = pictures.images().get(i);
            if (size == null && !Arrays.equals(image.shape(), first)) {
                throw new BadInputException(
                        "'%s' is %s, but '%s' is %s; give the option 'size' to scale all images to"
                                + " one, or 'boxes'.",
                        pictures.names().get(i),
                        NdArray.describe(image.shape()),
                        pictures.names().getFirst(),
                        NdArray.describe(first));
            }
            (kept.contains(pictures.names().get(i)) ? validation : training).add(Crop.whole(image));
        }
        Box.crops(
                boxes,
                pictures,
                (name, crop) ->
                        (kept.contains(name) ? validation : training)
                                .add(crop.framed((double) shape[1] / shape[0], MARGIN)));
        if (training.size() + validation.size() < FEWEST_OBJECTS) {
            throw new BadInputException(
                    "Training needs at least %d images or boxes, and there are %d.",
                    FEWEST_OBJECTS, training.size() + validation.size());
        }
        // With boxes in too few images, some boxes are kept back instead.
        while (validation.size() < 2 || training.size() < 2) {
            (validation.size() < 2 ? validation : training)
                    .add((validation.size() < 2 ? training : validation).removeLast());
        }
        Collections.shuffle(validation, random);
        return of(training, validation, shape, !boxes.isEmpty(), size == null);
    }

    private static Examples of(
            List<Crop> training,
            List<Crop> validation,
            int[] shape,
            boolean boxed,
            boolean ownSize) {
        List<NdArray> drawn =
                Parallel.map(
                        training,
                        crop ->
                                !boxed && ownSize
                                        ? crop.image()
                                        : NdArray.of(crop.draw(shape[0], shape[1], 0), shape));
        int turns = !boxed ? 1 : shape[0] == shape[1] ? 8 : 4;
        int batch = Math.min(OBJECTS, drawn.size());
        return new Examples(
                shape,
                draws ->
                        draws.ints(batch, 0, drawn.size())
                                .mapToObj(drawn::get)
                                .map(image ->
                                        turns == 1
                                                ? image.real()
                                                : Crop.whole(image)
                                                        .draw(
                                                                shape[0],
                                                                shape[1],
                                                                draws.nextInt(turns)))
                                .toList(),
                drawn.size() / batch,
                validation.stream()
                        .limit(MOST_VALIDATION)
                        .map(crop -> crop.draw(shape[0], shape[1], 0))
                        .toList(),
                new int[] {training.size(), validation.size()});
    }

    /**
     * Grey patches from anywhere, turned and mirrored. A single image keeps its last fifth back.
     */
    static Examples ofPatches(Pictures pictures, int side, RandomGenerator random) {
        Set<String> kept = pictures.keptBack(random, MOST_VALIDATION);
        List<Crop> training = new ArrayList<>();
        List<Crop> validation = new ArrayList<>();
        for (int i = 0; i < pictures.images().size(); i++) {
            NdArray image = pictures.images().get(i);
            int[] shape = image.shape();
            if (Math.min(shape[0], shape[1]) < side / 4) {
                throw new BadInputException(
                        "'%s' is %s, too small for a prior of fields; train one of objects.",
                        pictures.names().get(i), NdArray.describe(shape));
            }
            int cut =
                    kept.isEmpty()
                            ? 4 * shape[0] / 5
                            : kept.contains(pictures.names().get(i)) ? 0 : shape[0];
            Stream.of(new Crop(image, 0, 0, cut, shape[1]))
                    .filter(crop -> crop.height() > 0)
                    .forEach(training::add);
            Stream.of(new Crop(image, cut, 0, shape[0] - cut, shape[1]))
                    .filter(crop -> crop.height() > 0)
                    .forEach(validation::add);
        }
        long pixels =
                training.stream().mapToLong(crop -> (long) (crop.height() * crop.width())).sum();
        return new Examples(
                new int[] {side, side},
                draws -> patches(training, PATCHES, side, draws),
                Math.max(1, pixels / PATCHES / side / side),
                patches(validation, 12 * PATCHES, side, random),
                new int[] {training.size(), validation.size()});
    }

    /** Of three patches, two are the more varied of a pair, as an empty one teaches little. */
    private static List<float[]> patches(
            List<Crop> regions, int count, int side, RandomGenerator random) {
        Supplier<float[]> any =
                () -> {
                    Crop region = regions.get(random.nextInt(regions.size()));
                    float[] patch =
                            new Crop(
                                            region.image(),
                                            region.top()
                                                    + random.nextInt(
                                                            (int)
                                                                    Math.max(
                                                                            1,
                                                                            region.height()
                                                                                    - side
                                                                                    + 1)),
                                            random.nextInt(
                                                    (int) Math.max(1, region.width() - side + 1)),
                                            side,
                                            side)
                                    .draw(side, side, random.nextInt(8));
                    return patch.length == side * side
                            ? patch
                            : Pictures.grey(NdArray.of(patch, side, side, 3), random.nextInt(-1, 3))
                                    .real();
                };
        return IntStream.range(0, count)
                .mapToObj(_ ->
                        Stream.generate(any)
                                .limit(random.nextInt(3) == 0 ? 1 : 3)
                                .max(
                                        Comparator.comparingDouble(patch ->
                                                Vectors.dot(patch, patch) / patch.length
                                                        - Math.pow(Vectors.mean(patch), 2)))
                                .orElseThrow())
                .toList();
    }
}
