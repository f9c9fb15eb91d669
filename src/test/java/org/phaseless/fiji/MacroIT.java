package org.phaseless.fiji;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.imglib2.RandomAccessibleInterval;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.api.Result;
import org.phaseless.image.Axis;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.scijava.parsington.ExpressionParser;

/** Macros in real ImageJ, with the packaged plugin and its worker. */
class MacroIT {
    @TempDir Path folder;

    private String example(boolean display, String name) throws IOException, InterruptedException {
        return Host.macro(display, Host.FOLDER.resolve("macros/Phaseless").resolve(name), folder);
    }

    private String macro(boolean display, String text) throws IOException, InterruptedException {
        return Host.macro(
                display,
                Files.writeString(folder.resolve("test.ijm"), text, StandardCharsets.ISO_8859_1),
                folder);
    }

    @Test
    void theExamplesRun() throws IOException, InterruptedException {
        assertThat(new File("macros").list())
                .containsExactlyInAnyOrder(
                        "Digits.ijm",
                        "Simulate_And_Recover.ijm",
                        "Headless.ijm",
                        "Through_Focus.ijm",
                        "Fourier_Ptychography.ijm",
                        "Ptychography.ijm",
                        "Diffraction_Pattern.ijm");
        assertThat(example(true, "Through_Focus.ijm"))
                .containsPattern("bead-result is good; the bead's top is 1(6[1-9]|7[0-7]) nm");
        assertThat(example(true, "Fourier_Ptychography.ijm"))
                .contains("grating-result is good, and 192 pixels wide");
        assertThat(example(true, "Ptychography.ijm")).contains("star-result is good");
        assertThat(example(true, "Diffraction_Pattern.ijm")).contains("shapes-result is good");
        assertThat(example(true, "Digits.ijm")).contains("digits-result is good");
        assertThat(example(true, "Simulate_And_Recover.ijm"))
                .containsPattern(
                        "discs-result is good; its pixels are 0.5 \\S+, and the small disc's mean"
                                + " is 2.0");
        assertThat(example(false, "Headless.ijm")).contains("cells-result.tif is good");
        assertThat(ArrayFiles.read(folder.resolve("cells-result.tif")).axes().getLast().step())
                .isEqualTo(0.25);
    }

    @Test
    void batchModeGivesOrdinaryImagesAndATableOfItsOwn() throws IOException, InterruptedException {
        assertThat(
                        macro(
                                true,
                                """
                                setBatchMode(true);
                                run("Phaseless Open Sample...", "sample=cells title=[=my célls]");
                                masks = "=my célls-masks";
                                run("Phaseless Reconstruct...", "instrument=coded masks=&masks");
                                getDimensions(width, height, channels, slices, frames);
                                print(getTitle(), width, channels, isOpen("=my célls-measurements-misfit"), isOpen("Results"));
                                print(Table.getString("title", 0, "Phaseless"), Table.getString("verdict", 0, "Phaseless"));
                                """))
                .contains(
                        "=my célls-measurements-result 128 2 1 0", "'=my célls-measurements good");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailureSaysWhyAndAbortsTheMacro(boolean display)
            throws IOException, InterruptedException {
        String start =
                display
                        ? "run(\"Phaseless Reconstruct...\", "
                        : "call(\"org.phaseless.fiji.Phaseless.run\", \"reconstruct\", ";
        String output =
                macro(
                        display,
                        "newImage(\"y\", \"32-bit ramp\", 8, 8, 1);\n"
                                + start
                                + "\"instrument=coded masks=y method=atuo\");\n"
                                + "print(\"went on\");");
        assertThat(output).contains("one of auto, mprg").doesNotContain("went on", "Exception");
    }

    @Test
    void selectionsVirtualSeriesRoisAndBatchesWork() throws IOException, InterruptedException {
        NdArray stack = Fixtures.simulate(Specimens.bead(96, 1), Specimens.FOCUS).get("input");
        Fixtures.write(
                NdArray.stack(
                        Stream.concat(Stream.of(new Axis(Axis.TIME, 2)), stack.axes().stream())
                                .toList(),
                        List.of(stack.real(), stack.real())),
                folder.resolve("in püt/series.tif"));
        assertThat(
                        macro(
                                true,
                                """
                                folder = getArgument() + "/";
                                run("TIFF Virtual Stack...", "open=[" + folder + "in püt/series.tif]");
                                makeRectangle(30, 20, 40, 50);
                                optics = "instrument=focus wavelength=532nm distances=0um,5um,-5um,20um,-20um,60um tolerance=0.002";
                                run("Phaseless Reconstruct...", optics);
                                getDimensions(width, height, channels, slices, frames);
                                print("cropped", width, height, channels, frames, getInfo("phaseless.verdict"));
                                selectWindow("series.tif");
                                makeRectangle(0, 0, 20, 20);
                                run("Phaseless Reconstruct...", optics + " background_roi=selection overwrite report=[" + folder + "s.json]");
                                run("Phaseless Batch...", "input=[" + folder + "in püt] output=[" + folder + "out] settings=[" + folder + "s.json]");
                                newImage("ramp", "32-bit ramp", 64, 64, 12);
                                for (i = 0; i < 24; i++) { makeRectangle(i, i, 12, 12); Roi.setPosition(1 + i % 12); roiManager("Add"); }
                                run("Phaseless Train Prior...", "boxes=roi-manager epochs=2 layers=8 latent=2 size=8x8 output=[" + folder + "prior]");
                                setPixel(3, 3, NaN);
                                run("Phaseless Complete...", "rank=1");
                                print("filled", d2s(getPixel(3, 3) * 64, 1));
                                """))
                .contains(
                        "cropped 40 50 2 2 good", "1 good; 0 were", "layers=2-8-64", "filled 3.0");
    }

    @Test
    void aThousandJobsLeaveNoFileAndNoWindow() throws IOException, InterruptedException {
        assertThat(
                        macro(
                                true,
                                """
                                setBatchMode(true);
                                newImage("x", "32-bit ramp", 4, 4, 1);
                                run("Phaseless Simulate...", "instrument=matrix");
                                for (i = 0; i < 1000; i++) {
                                    run("Phaseless Reconstruct...", "input=x-measurements instrument=matrix matrix=x-matrix response=intensity title=y");
                                    close("y-*");
                                }
                                print(nImages + " images, " + getInfo("phaseless.verdict"));
                                """))
                .contains("3 images, good");
    }

    @Test
    void aTitleThatIsAlsoAFileIsRefused() throws IOException, InterruptedException {
        Fixtures.write(Fixtures.gaussian(false, 1, 8, 8), folder.resolve("y.npy"));
        assertThat(
                        macro(
                                true,
                                "newImage(\"y.npy\", \"32-bit ramp\", 8, 8, 1); run(\"Phaseless"
                                        + " Simulate...\", \"input=y.npy instrument=coded\");"))
                .contains("both a window's title and a file");
    }

    @Test
    void theSameSeedGivesTheSameImageFromAllFourFrontEnds()
            throws IOException, InterruptedException {
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        Fixtures.digits(2),
                        "instrument=matrix rows=200 response=tanh unit-norm=true noise=0.01");
        arrays.forEach((name, array) -> Fixtures.write(array, folder.resolve(name + ".tif")));
        Result result =
                org.phaseless.api.Phaseless.reconstruct(CalibratedImage.real(arrays.get("input")))
                        .with("instrument", "matrix")
                        .with("matrix", CalibratedImage.real(arrays.get("matrix")))
                        .with("prior", "digits")
                        .with("seed", 5)
                        .run();

        Host.run(
                List.of(
                        Path.of("bin/phaseless").toAbsolutePath().toString(),
                        "reconstruct",
                        "--input",
                        "input.tif",
                        "--instrument",
                        "matrix",
                        "--matrix",
                        "matrix.tif",
                        "--prior",
                        "digits",
                        "--seed",
                        "5",
                        "--output",
                        "cli.npy"),
                folder);
        macro(
                true,
                """
                open(getArgument() + "/matrix.tif");
                rename("A");
                open(getArgument() + "/input.tif");
                run("Phaseless Reconstruct...", "instrument=matrix matrix=A prior=digits seed=5");
                saveAs("Tiff", getArgument() + "/macro.tif");
                """);
        String scripted =
                Host.program(
                        SciJavaScript.class,
                        folder,
                        org.scijava.Context.class,
                        ExpressionParser.class,
                        RandomAccessibleInterval.class);

        assertThat(scripted).contains("verdict good", "x 0.25 um", "operator [12, 10, 6] x 0.5 mm");
        for (String name : List.of("cli.npy", "macro.tif", "scijava.tif")) {
            assertThat(ArrayFiles.read(folder.resolve(name)).real())
                    .as(name)
                    .isEqualTo(CalibratedImage.toArray(result.real()).real());
        }
    }

    @Test
    void aUserGoesThroughTheDialogs() throws IOException, InterruptedException {
        assertThat(Host.program(DialogWalk.class, folder))
                .contains(
                        "shown [input, instrument, matrix, prior]",
                        "for coded [input, instrument, masks, prior]",
                        "for focus [input, instrument, wavelength, pixel-size, na, distances,"
                                + " background, prior]",
                        "previewed: true",
                        "run(\"Phaseless Open Sample...\", \"sample=digits\");",
                        "run(\"Phaseless Reconstruct...\", \"input=digits-measurements"
                                + " instrument=matrix matrix=digits-matrix prior=digits title=[my"
                                + " digits]\");",
                        "active my digits-result good",
                        "all fields fit: true",
                        "replayed the same: true",
                        "cancelled without a window: true",
                        "worker crashed in native code",
                        "worker was killed",
                        "after the kill: good");
        for (String name :
                List.of(
                        "sample.png",
                        "simulate.png",
                        "reconstruct.png",
                        "advanced.png",
                        "focus.png",
                        "train.png",
                        "batch.png",
                        "preview.png",
                        "result.png")) {
            Files.copy(
                    folder.resolve(name),
                    Files.createDirectories(Path.of("target/screenshots")).resolve(name),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        long worker = Long.parseLong(Files.readString(folder.resolve("worker.pid")));
        assertThat(
                        ProcessHandle.of(worker)
                                .map(ProcessHandle::onExit)
                                .orElse(CompletableFuture.completedFuture(null)))
                .as("the worker ends with its host")
                .succeedsWithin(Duration.ofMinutes(1));
    }
}
