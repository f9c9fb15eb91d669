package org.phaseless.train;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.option.Option;
import org.phaseless.option.Size;

/** Trains a prior within a budget of time or of epochs. */
public record Trainer(
        @Option(
                        help =
                                "What the prior describes: object is one whole object of a fixed"
                                        + " size, and field is any part of an image of any size",
                        initial = "object")
                Kind kind,
        @Option(help = "Time to train for, in minutes", initial = "5", min = 0.01, max = 10_000)
                double minutes,
        @Option(
                        help =
                                "For objects: where they are in the images. A table with the"
                                        + " columns image, xmin, ymin, xmax and ymax, or the ROI"
                                        + " Manager's .zip")
                @Nullable Path boxes,
        @Option(
                        help =
                                "For objects: the width and height to scale them to. By default it"
                                        + " is the images' own, or 32x32 for boxes",
                        advanced = true)
                @Nullable Size size,
        @Option(
                        help =
                                "Passes over the images. If given, it replaces the time, and the"
                                        + " result does not depend on the machine's speed",
                        min = 1,
                        advanced = true)
                @Nullable Integer epochs,
        @Option(
                        help = "For objects: the length of the latent vector",
                        initial = "20",
                        min = 1,
                        max = 1024,
                        advanced = true)
                int latent,
        @Option(
                        help =
                                "For objects: the sizes of the decoder's hidden layers, separated"
                                        + " by commas",
                        initial = "500,500",
                        advanced = true)
                String layers,
        @Option(
                        help =
                                "For objects: the weight of the latent's divergence from N(0, I)."
                                    + " Lower keeps more detail, but makes random draws less like"
                                    + " the images. By default it is 0.7, and 0.1 for boxes",
                        min = 0,
                        max = 100,
                        advanced = true)
                @Nullable Double divergenceWeight,
        @Option(
                        help =
                                "For objects: the weight of the decoder's hidden activations."
                                    + " Higher leaves more of them zero, which makes reconstruction"
                                    + " faster. By default it is a twenty-third of the"
                                    + " divergence's",
                        min = 0,
                        max = 100,
                        advanced = true)
                @Nullable Double sparsity,
        @Option(help = "Whose images these are, for the prior's card", advanced = true)
                @Nullable String credit) {
    private static final long MOST_WEIGHTS = 200_000_000;

    /** The kinds of prior that can be trained. */
    public enum Kind {
        OBJECT,
        FIELD
    }

    public Trainer {
        if (!layers.matches("\\s*[1-9]\\d{0,4}\\s*(,\\s*[1-9]\\d{0,4}\\s*){0,15}")) {
            throw new BadInputException(
                    "The option 'layers' must list the sizes of up to 16 layers, such as 500,500,"
                            + " not '%s'.",
                    layers);
        }
        if (kind == Kind.FIELD && (boxes != null || size != null)) {
            throw new BadInputException(
                    "The options 'boxes' and 'size' belong to the kind 'object', not to 'field'.");
        }
    }

    /**
     * Trains into a folder, which holds a usable prior from the first validation on. Returns
     * sentences for the user.
     */
    public List<String> train(
            Map<String, Supplier<NdArray>> files, PriorFolder folder, long seed, Monitor monitor) {
        RandomGenerator random = new SplittableRandom(seed);
        List<Box> given = boxes == null ? List.of() : Box.read(boxes);
        List<Box> usable = given.stream().filter(box -> !box.isEmpty()).toList();
        if (boxes != null && usable.isEmpty()) {
            throw new BadInputException("'%s' has no box with a width and a height.", boxes);
        }
        Pictures pictures = Pictures.of(files, monitor::checkCancelled);
        Examples examples =
                kind == Kind.FIELD
                        ? Examples.ofPatches(pictures, DenoisingNetwork.SIDE, random)
                        : Examples.ofObjects(pictures, usable, size, random);
        Map<String, Object> facts = new LinkedHashMap<>();
        List<Integer> sizes =
                kind == Kind.FIELD ? List.of() : sizes(NdArray.size(examples.shape()));
        facts.put(
                "layers",
                kind == Kind.FIELD
                        ? "U-Net"
                        : sizes.stream().map(String::valueOf).collect(Collectors.joining("-")));
        facts.put("images", examples.images()[0]);
        facts.put("validationImages", examples.images()[1]);
        facts.put("seed", seed);
        double weight = divergenceWeight != null ? divergenceWeight : boxes == null ? 0.7 : 0.1;
        try (Learner network =
                kind == Kind.FIELD
                        ? new DenoisingNetwork(random)
                        : new Autoencoder(
                                sizes,
                                examples.shape(),
                                weight,
                                sparsity != null ? sparsity : weight / 23,
                                random)) {
            new TrainingRun(this, network, examples, folder, facts, monitor).run(random);
        }
        List<String> notes =
                new ArrayList<>(List.of("Trained " + folder.path() + ": " + facts + "."));
        given.stream()
                .filter(Box::isEmpty)
                .findFirst()
                .ifPresent(box ->
                        notes.add(
                                "Boxes without a width or a height were left out: "
                                        + (given.size() - usable.size())
                                        + ", the first at "
                                        + box.where()
                                        + "."));
        return notes;
    }

    private List<Integer> sizes(int pixels) {
        List<Integer> sizes = new ArrayList<>(List.of(latent));
        Arrays.stream(layers.split(",", -1))
                .map(String::strip)
                .map(Integer::valueOf)
                .forEach(sizes::add);
        sizes.add(pixels);
        long weights =
                IntStream.range(1, sizes.size())
                        .mapToLong(i -> (long) sizes.get(i - 1) * sizes.get(i))
                        .sum();
        if (weights > MOST_WEIGHTS || latent > pixels) {
            throw new BadInputException(
                    "The layers %s cannot be trained: the latent must be no longer than an image,"
                        + " and the weights at most %,d. For whole fields, give the kind 'field'.",
                    sizes, MOST_WEIGHTS);
        }
        return sizes;
    }
}
