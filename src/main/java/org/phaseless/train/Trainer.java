package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.math.Parallel;
import org.phaseless.option.Option;
import org.phaseless.prior.PriorCard;

/** Trains a generator of fixed-size objects within a budget of time or of epochs. */
public record Trainer(
        @Option(help = "Time to train for, in minutes", initial = "5", min = 0.01, max = 10_000)
                double minutes,
        @Option(
                        help =
                                "Passes over the images. If given, it replaces the time, and the"
                                        + " result does not depend on the machine's speed",
                        min = 1,
                        advanced = true)
                @Nullable Integer epochs,
        @Option(
                        help = "Length of the latent vector",
                        initial = "20",
                        min = 1,
                        max = 1024,
                        advanced = true)
                int latent,
        @Option(
                        help = "Sizes of the decoder's hidden layers, separated by commas",
                        initial = "500,500",
                        advanced = true)
                String layers,
        @Option(
                        help =
                                "Weight of the latent's divergence from N(0, I). Lower keeps more"
                                        + " detail, but makes random draws less like the images",
                        initial = "0.7",
                        min = 0,
                        max = 100,
                        advanced = true)
                double divergenceWeight,
        @Option(
                        help =
                                "Weight of the decoder's hidden activations. Higher leaves more of"
                                        + " them zero, which makes reconstruction faster",
                        initial = "0.03",
                        min = 0,
                        max = 100,
                        advanced = true)
                double sparsity,
        @Option(help = "Whose images these are, for prior.json", advanced = true)
                @Nullable String credit) {

    private static final int BATCH = 100;
    private static final double RATE = 0.001;
    private static final int VALIDATIONS = 20;
    private static final long MOST_WEIGHTS = 200_000_000;

    /** The share of the run over which the divergence's weight rises; it keeps latents in use. */
    private static final double RAMP = 0.3;

    /** What training made, to be written with {@link #writeTo}. */
    public static final class Trained {
        private final Decoder decoder;
        private final int[] shape;
        private final PriorCard card;

        private Trained(Decoder decoder, int[] shape, PriorCard card) {
            this.decoder = decoder;
            this.shape = shape;
            this.card = card;
        }

        public PriorCard card() {
            return card;
        }

        public void writeTo(Path folder) throws IOException {
            decoder.export(folder, shape);
            card.writeInto(folder);
        }
    }

    public Trainer {
        if (!layers.matches("\\s*[1-9]\\d{0,4}\\s*(,\\s*[1-9]\\d{0,4}\\s*){0,15}")) {
            throw new BadInputException(
                    "The option 'layers' must list the sizes of up to 16 layers, such as 500,500,"
                            + " not '%s'.",
                    layers);
        }
    }

    public Trained train(NdArray images, long seed, Monitor monitor) {
        RandomGenerator random = new SplittableRandom(seed);
        TrainingSet set = TrainingSet.of(images, random);
        Map<String, Object> facts = new LinkedHashMap<>();
        List<Integer> sizes = sizes(NdArray.size(set.shape()));
        facts.put("layers", sizes.stream().map(String::valueOf).collect(Collectors.joining("-")));
        facts.put("images", set.training().size());
        facts.put("validationImages", set.validation().size());
        facts.put("seed", seed);
        Decoder decoder;
        try (Autoencoder network = new Autoencoder(sizes, sparsity, Parallel.threads(), random)) {
            decoder = fit(network, set, random, monitor, facts);
        }
        monitor.progress(1, "Calibrating");
        Calibrator.Result calibration = Calibrator.calibrate(decoder, set, random);
        facts.put("representationError", (float) calibration.error());
        return new Trained(
                decoder,
                set.shape(),
                new PriorCard(
                        PriorCard.VERSION,
                        "object",
                        new double[] {0, 1},
                        calibration.deviation(),
                        facts,
                        credit));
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
                            + " and the weights at most %,d.",
                    sizes, MOST_WEIGHTS);
        }
        return sizes;
    }

    /** Adam at the paper's rate and batch, slowing to zero over the second half. Keeps the best. */
    private Decoder fit(
            Autoencoder network,
            TrainingSet set,
            RandomGenerator random,
            Monitor monitor,
            Map<String, Object> facts) {
        int batch = Math.min(BATCH, set.training().size());
        int perEpoch = set.training().size() / batch;
        long start = System.nanoTime();
        Decoder best = network.decoder();
        double bestLoss = Double.POSITIVE_INFINITY;
        String stage = "Training";
        double done = 0;
        for (long step = 0; done < 1; step++) {
            if (monitor.cancelled()) {
                throw new CancellationException();
            }
            int first = (int) (step % perEpoch) * batch;
            if (first == 0) {
                Collections.shuffle(set.training(), random);
            }
            network.step(
                    set.training().subList(first, first + batch),
                    RATE * Math.min(1, 2 * (1 - done)),
                    divergenceWeight * Math.min(1, done / RAMP),
                    random);
            double before = done;
            done =
                    epochs != null
                            ? (step + 1.0) / perEpoch / epochs
                            : (System.nanoTime() - start) / (60e9 * minutes);
            if ((int) (done * VALIDATIONS) > (int) (before * VALIDATIONS) || done >= 1) {
                Autoencoder.Evaluation check =
                        network.evaluate(
                                set.validation(), divergenceWeight, new SplittableRandom(0));
                stage =
                        String.format(
                                Locale.ROOT,
                                "Training on the %s, validation loss %.1f",
                                check.device().toUpperCase(Locale.ROOT),
                                check.loss());
                if (check.loss() < bestLoss) {
                    bestLoss = check.loss();
                    best = network.decoder();
                    facts.put("epochs", (float) (step + 1) / perEpoch);
                    facts.put("validationLoss", (float) bestLoss);
                    facts.put("device", check.device());
                }
            }
            monitor.progress(Math.min(done, 1), stage);
        }
        if (bestLoss == Double.POSITIVE_INFINITY) {
            throw new IllegalStateException("Training diverged, and no model was kept.");
        }
        return best;
    }
}
