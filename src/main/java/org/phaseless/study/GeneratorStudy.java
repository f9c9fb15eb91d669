package org.phaseless.study;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.Folders;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;
import org.phaseless.train.RandomNetwork;

/**
 * The experiments of Liu, Wang and Liu (2022) with other generators, on those generators' own
 * samples.
 */
record GeneratorStudy(Page page, boolean quick, @Nullable Path colourGenerator) {
    private static NdArray samples(String prior, int count) {
        try (Generator generator =
                Generator.open(
                        prior, EngineChoice.AUTO, Runtime.getRuntime().availableProcessors())) {
            UnitImages images = new UnitImages(generator, count);
            return NdArray.stack(
                    Stream.concat(
                                    Stream.of(new Axis(Axis.Z, count)),
                                    Axis.ofPicture(generator.shape()).stream())
                            .toList(),
                    List.of(images.of(generator.drawLatents(count, new SplittableRandom(7)))));
        }
    }

    void amp() {
        try {
            Path folder = Files.createTempDirectory("phaseless");
            try {
                RandomNetwork.write(folder, List.of(20, 500, 500, 784), 1);
                amp(folder.toString());
            } finally {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void amp(String prior) {
        int count = quick ? 4 : 10;
        NdArray truth = samples(prior, count);
        float[] sizes =
                quick ? new float[] {100, 200, 400} : new float[] {50, 100, 200, 300, 400, 500};
        Map<String, float[]> errors = new LinkedHashMap<>();
        for (String method : List.of("mprg", "amp")) {
            errors.put(
                    method,
                    Vectors.of(
                            sizes.length,
                            i ->
                                    Trial.of(truth, count, (int) sizes[i], i, "response=amplitude")
                                            .error(
                                                    "method="
                                                            + method
                                                            + " restarts="
                                                            + (quick ? 2 : 10)
                                                            + " prior="
                                                            + prior)));
        }
        page.plot("amp", "m", "error", sizes, errors);
        double[] means = errors.values().stream().mapToDouble(Vectors::mean).toArray();
        page.claim(
                "On a random ReLU generator without biases, MPRG is better than AMP",
                means[0] < means[1],
                "%.3f against %.3f",
                means[0],
                means[1]);
    }

    void colour() {
        if (colourGenerator == null) {
            page.notRun(
                    "the colour experiment needs the option 'generator', a SavedModel that draws"
                            + " colour images.");
            return;
        }
        int count = quick ? 1 : 4;
        NdArray truth = samples(colourGenerator.toString(), count);
        Trial trial = Trial.of(truth, count, 6000, 0, "response=noisy-field-tanh noise=0.4");
        List<NdArray> rows = new ArrayList<>(List.of(truth));
        for (String method : List.of("mprg", "ppower", "appgd keep-scale=true")) {
            rows.add(
                    trial.solve(
                            "method="
                                    + method
                                    + (quick
                                            ? " restarts=1 iterations=10 projection-steps=25"
                                            : " restarts=6 projection-steps=100")
                                    + " prior="
                                    + colourGenerator));
        }
        float[] errors = Vectors.of(3, i -> Vectors.mean(trial.errors(rows.get(i + 1))));
        page.picture(
                "colour",
                DigitStudy.grid(rows, count, Arrays.copyOfRange(truth.shape(), 1, truth.rank())),
                "The truth, then mprg, ppower and appgd."
                        + (quick ? " A quick run takes a twentieth of the paper's steps." : ""));
        page.claim(
                "With response 171, noise 0.4 and m = 6000, MPRG is better than PPower and APPGD",
                errors[0] < Math.min(errors[1], errors[2]),
                "%.2f against %.2f and %.2f",
                errors[0],
                errors[1],
                errors[2]);
    }
}
