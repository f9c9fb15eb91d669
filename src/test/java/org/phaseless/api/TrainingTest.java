package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ij.ImagePlus;
import ij.io.FileSaver;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.Fixtures;
import org.phaseless.Monitor;
import org.phaseless.Specimens;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Priors;

/** Training from folders, and what learnt priors do to a reconstruction. */
class TrainingTest {
    @TempDir Path folder;

    /** Soft discs on a dark ground, as nuclei are. */
    private static float[] discs(Grid grid, long seed) {
        float[] centres = Fixtures.gaussian(grid.size() / 400, seed);
        return grid.blurred(
                grid.fill((y, x) ->
                        IntStream.range(0, centres.length / 2)
                                .mapToDouble(k ->
                                        Math.hypot(
                                                                y
                                                                        - Math.abs(centres[2 * k])
                                                                                * 977
                                                                                % grid.height(),
                                                                x
                                                                        - Math.abs(
                                                                                        centres[
                                                                                                2
                                                                                                                * k
                                                                                                        + 1])
                                                                                * 977
                                                                                % grid.width())
                                                        < 8
                                                ? 0.5 + k % 3 * 0.2
                                                : 0.04)
                                .max()
                                .orElseThrow()),
                1.3);
    }

    private Path images() throws IOException {
        Path images = Files.createDirectories(folder.resolve("my images"));
        for (int i = 0; i < 4; i++) {
            Grid grid = new Grid(70 + 10 * i, 90);
            ImageProcessor plane = new FloatProcessor(grid.width(), grid.height(), discs(grid, i));
            plane.resetMinAndMax();
            new FileSaver(
                            new ImagePlus(
                                    "",
                                    i == 0
                                            ? plane.convertToShort(true)
                                            : i == 1 ? plane.convertToRGB() : plane))
                    .saveAsTiff(images.resolve("cells" + i + ".tif").toString());
        }
        return images;
    }

    private static Outcome train(Path images, String options, Monitor monitor) {
        Map<String, String> all = Fixtures.options(options);
        all.put("images", images.toString());
        return Runner.run("train", all, Map.of(), monitor);
    }

    @Test
    void aStoppedTrainingLeavesAModelAndIsResumed() throws IOException {
        Path images = images();
        String options = "kind=field epochs=40 output=" + folder.resolve("prior");
        AtomicInteger previews = new AtomicInteger();
        Monitor stopping =
                new Monitor() {
                    @Override
                    public void progress(double fraction, String stage) {}

                    @Override
                    public void preview(Supplier<NdArray> picture, double residual) {
                        previews.addAndGet(picture.get().rank() / 2);
                    }

                    @Override
                    public boolean cancelled() {
                        return previews.get() >= 5;
                    }
                };
        assertThatThrownBy(() -> train(images, options, stopping))
                .isInstanceOf(CancellationException.class);
        assertThat(
                        Fixtures.run("inspect", "input=" + folder.resolve("prior"), Map.of())
                                .notes()
                                .getFirst())
                .contains("denoiser");
        assertThatThrownBy(() -> train(images, options, Monitor.NONE))
                .hasMessageContaining("'resume'");
        List<Double> fractions = new ArrayList<>();
        train(images, options + " resume=true", (fraction, _) -> fractions.add(fraction));
        assertThat(fractions).hasSize(30);
        assertThat(folder.resolve("prior").toFile().list())
                .containsExactlyInAnyOrder(
                        "saved_model.pb", "variables", "prior.json", "README.md");
    }

    @Test
    void boxesGiveTheObjectsAndBadInputIsNamed() throws IOException {
        Path images = images();
        Path boxes =
                Files.writeString(
                        folder.resolve("boxes.csv"),
                        "Image;xmin;ymin;xmax;ymax\ncells0.tif;5;5;5;9\n"
                                + IntStream.range(0, 32)
                                        .mapToObj(i ->
                                                "cells" + i % 4 + ".tif;" + i + ";" + i + ";"
                                                        + (i + 20) + ";" + (i + 16) + "\n")
                                        .collect(Collectors.joining()));
        String options = "epochs=3 layers=20 latent=4 output=" + folder.resolve("prior");
        assertThatThrownBy(() -> train(images, options, Monitor.NONE))
                .hasMessageContainingAll("cells1.tif", "'size'");
        assertThatThrownBy(() ->
                        train(
                                Files.createDirectories(folder.resolve("empty")),
                                options,
                                Monitor.NONE))
                .hasMessageContaining("empty' holds no");
        assertThat(
                        train(images, options + " size=16x16 boxes=" + boxes, Monitor.NONE)
                                .notes()
                                .getLast())
                .contains("left out: 1", "line 2");
        assertThat(Fixtures.run("inspect", "input=" + folder.resolve("prior"), Map.of()).notes())
                .contains(
                        "A generator of 16 x 16 images, from latent vectors of 4.",
                        "It is calibrated.");
        Files.writeString(images.resolve("broken.png"), "no picture");
        assertThatThrownBy(() -> train(images, options + " overwrite=true", Monitor.NONE))
                .hasMessageContaining("broken.png");
    }

    private static Outcome coded(NdArray truth, String options) {
        return Fixtures.run(
                "reconstruct",
                "instrument=coded response=intensity " + options,
                Fixtures.simulate(truth, "instrument=coded patterns=1 photons=10"));
    }

    @Test
    void theNucleiPriorWinsOnNucleiAndYieldsOnAnythingElse() {
        Grid grid = new Grid(90, 75);
        NdArray nuclei = NdArray.of(discs(grid, 9), 90, 75);
        assertThat(
                        Fixtures.relativeError(
                                coded(nuclei, "prior=nuclei").images().get("result").real(),
                                nuclei.real()))
                .isLessThan(
                        0.92
                                * Fixtures.relativeError(
                                        coded(nuclei, "prior=tv object=nonnegative")
                                                .images()
                                                .get("result")
                                                .real(),
                                        nuclei.real()));
        Outcome bars =
                coded(
                        NdArray.of(grid.fill((y, x) -> y < 40 == x < 30 ? 1 : 0.4), 90, 75),
                        "prior=nuclei");
        assertThat(bars.report().worst().reason()).contains("Total variation predicts");
    }

    @Test
    void aGeneratorDescribesAPhaseAndGivesAnUncertainty() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        Fixtures.digits(1),
                        "instrument=coded patterns=1 photons=30 phase-scale=0.006");
        NdArray truth =
                NdArray.stack(
                        Axis.ofPicture(28, 28),
                        List.of(
                                new Plane(new Grid(28, 28))
                                        .setPhasors(
                                                0.006 / (2 * Math.PI), Fixtures.digits(1).real())
                                        .vector(true)));
        assertThat(
                        Specimens.error(
                                Fixtures.run(
                                                "reconstruct",
                                                "instrument=coded response=intensity object=phase"
                                                        + " prior=digits",
                                                arrays)
                                        .images()
                                        .get("result"),
                                truth,
                                0))
                .isLessThan(0.15);
        Map<String, NdArray> images =
                Fixtures.run(
                                "reconstruct",
                                "instrument=matrix prior=digits",
                                Fixtures.simulate(
                                        Fixtures.digits(1),
                                        "instrument=matrix rows=150 response=amplitude"
                                                + " unit-norm=true noise=0.05"))
                        .images();
        assertThat(
                        Vectors.norm(images.get("uncertainty").real())
                                / Fixtures.errors(images.get("result"), Fixtures.digits(1), 1)[0])
                .isBetween(0.4, 2.5);
    }

    @Test
    void aZipServesAndKerasFilesAreExplained() throws IOException {
        assertThat(Priors.packed("digits")).isEmpty();
        Path zip = Files.write(folder.resolve("digits.zip"), Priors.packed("models/digits"));
        assertThat(
                        Fixtures.run(
                                        "inspect",
                                        "input=" + zip + " output=" + folder.resolve("sheet.png"),
                                        Map.of())
                                .notes()
                                .getFirst())
                .contains("28 x 28");
        Path keras = Files.writeString(folder.resolve("weights.keras"), "");
        assertThatThrownBy(() -> coded(Fixtures.digits(1), "prior=" + keras))
                .hasMessageContaining("model.export");
    }
}
