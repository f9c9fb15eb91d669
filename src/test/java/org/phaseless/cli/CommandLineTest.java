package org.phaseless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.phaseless.Fixtures;
import org.phaseless.io.ArrayFiles;

class CommandLineTest {
    private static final String JOB =
            "reconstruct --input @y.npy --instrument matrix --matrix @y-matrix.npy ";

    @TempDir Path folder;
    private String out = "";
    private String err = "";

    /** Runs a command line in which @ stands for the test's folder. */
    private int run(String line) {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        List<String> words =
                Arrays.stream(line.split(" +"))
                        .map(word -> word.replace("@", folder + File.separator))
                        .toList();
        int status =
                Main.run(
                        words,
                        new PrintStream(stdout, true, StandardCharsets.UTF_8),
                        new PrintStream(stderr, true, StandardCharsets.UTF_8));
        out = stdout.toString(StandardCharsets.UTF_8);
        err = stderr.toString(StandardCharsets.UTF_8);
        return status;
    }

    @BeforeEach
    void simulate() throws IOException {
        Fixtures.write(Fixtures.gaussian(false, 1, 5, 6), folder.resolve("x.npy"));
        assertThat(run("simulate --input @x.npy --instrument matrix --output @y.npy")).isZero();
        Files.writeString(folder.resolve("text.tif"), "This is no image.");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "reconstruct --input @x.npy --instrument matrix --matrix @x.npy --size 2x2 | needs"
                        + " 4 columns",
                "reconstruct --input @x.npy --instrument matrix --matrix @y-matrix.npy | is 5 x 6,"
                        + " but the instrument gives 180",
                "reconstruct --input @none.npy --instrument matrix --matrix @y-matrix.npy |"
                        + " none.npy' does not exist",
                "reconstruct --input @text.tif --instrument matrix --matrix @y-matrix.npy | not a"
                        + " TIFF",
                "reconstruct --input @y.npy --instrument matrix | 'matrix' is needed",
                "reconstruct --input @y.npy | one of matrix, coded",
                "reconstruct --input @y.npy --instrument coded --matrix @y-matrix.npy | belongs to"
                        + " the instrument 'matrix'",
                JOB + "--prior @ | not a SavedModel",
                JOB + "--prior digit | 'digit' is neither",
                JOB + "--prior digits | the object is 28 x 28",
                JOB + "--method mprg | needs a generator",
                JOB + "--method mrpg | one of auto, mprg",
                JOB + "--restart 3 | did you mean 'restarts'?",
                JOB + "--restarts 0 | at least 1",
                JOB + "--restarts 1.5 | whole number",
                JOB + "--tolerance 0,1 | decimal point",
                JOB + "--pixel-size 0.65 | unit",
                JOB + "--object complex | conjugate",
                JOB + "--seed 1 --seed 2 | twice",
                JOB + "--report @out.npy | same name",
                JOB + "--settings @text.tif | not a JSON object",
                JOB + "--threads | needs a value",
                "train --images @x.npy | not negative",
                "recover | no command 'recover'"
            })
    void badInputGetsOneSentenceAndNoFile(String line, String message) {
        assertThat(run(line + " --output @out.npy")).isEqualTo(2);
        assertThat(err.strip()).contains(message).hasLineCount(1);
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("x.npy", "y.npy", "y-matrix.npy", "text.tif");
    }

    @Test
    void anOutputIsReplacedOnlyIfAsked() {
        assertThat(run(JOB + "--output @text.tif")).isEqualTo(2);
        assertThat(folder.resolve("text.tif")).hasContent("This is no image.");
        assertThat(run(JOB + "--output @text.tif --overwrite")).isZero();
        assertThat(ArrayFiles.read(folder.resolve("text.tif")).shape()).containsExactly(5, 6);
    }

    @Test
    void aDrawnMatrixDoesNotReplaceOneEither() throws IOException {
        Files.delete(folder.resolve("y.npy"));
        assertThat(run("simulate --input @x.npy --instrument matrix --seed 1 --output @y.npy"))
                .isEqualTo(2);
        assertThat(folder.resolve("y.npy")).doesNotExist();
    }

    @Test
    void aReportsSettingsRepeatTheRunInAnyLocale() throws IOException {
        Locale locale = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertThat(
                            run(
                                    JOB
                                            + "--seed 7 --tolerance 0.001 --pixel-size 1.30um"
                                            + " --output @a.tif --report @a.json"))
                    .isZero();
            assertThat(out).startsWith("good.");
            JsonObject report =
                    JsonParser.parseString(Files.readString(folder.resolve("a.json")))
                            .getAsJsonObject();
            assertThat(report.keySet())
                    .contains("seconds", "engine", "device", "settings", "images");
            assertThat(report.getAsJsonArray("images").get(0).getAsJsonObject().keySet())
                    .contains("verdict", "reason", "residual", "heldOutResidual", "fitted");
            assertThat(report.getAsJsonObject("settings").keySet())
                    .contains("method", "restarts", "threads")
                    .doesNotContain("input", "output", "report", "rows");
            Files.writeString(folder.resolve("settings.json"), report.get("settings").toString());
            assertThat(run("reconstruct --input @y.npy --settings @settings.json --output @b.tif"))
                    .isZero();
        } finally {
            Locale.setDefault(locale);
        }
        assertThat(folder.resolve("b.tif")).hasSameBinaryContentAs(folder.resolve("a.tif"));
        assertThat(ArrayFiles.read(folder.resolve("b.tif")).axes().getLast().step())
                .isCloseTo(1.3, within(1e-5));
    }

    @Test
    void aSettingsFileHasPathsFromItsFolderAndYieldsToOptions() throws IOException {
        Files.writeString(
                folder.resolve("s.json"),
                "\ufeff{\"instrument\": \"Matrix\", \"matrix\": \"y-matrix.npy\", \"method\":"
                        + " \"mprg\", \"projection-steps\": 5}\r\n");
        assertThat(
                        run(
                                "reconstruct --input @y.npy --settings @s.json --method auto"
                                        + " --output @a.npy"))
                .as(err)
                .isZero();
        Files.writeString(folder.resolve("s.json"), "{\"settings-version\": 2}");
        assertThat(run(JOB + "--settings @s.json --output @b.npy")).isEqualTo(2);
        assertThat(err).contains("version 2");
    }

    @Test
    void trainsAPriorThatThenServes() throws IOException {
        ByteBuffer idx =
                ByteBuffer.allocate(16 + 30 * 784).putInt(0x803).putInt(30).putInt(28).putInt(28);
        for (float value : Fixtures.digits(30).real()) {
            idx.put((byte) value);
        }
        Files.write(folder.resolve("t-idx3-ubyte"), idx.array());
        String train = "train --images @t-idx3-ubyte --epochs 300 --latent 6 --layers 64 --output ";
        assertThat(run(train + "@ --overwrite"))
                .as("a folder that is no prior is never replaced")
                .isEqualTo(2);
        assertThat(run(train + "@prior")).as(err).isZero();
        JsonObject card =
                JsonParser.parseString(Files.readString(folder.resolve("prior/prior.json")))
                        .getAsJsonObject();
        assertThat(card.getAsJsonObject("training").get("layers").getAsString())
                .isEqualTo("6-64-784");
        assertThat(card.getAsJsonObject("training").get("representationError").getAsDouble())
                .isLessThan(0.9);

        Fixtures.write(Fixtures.digits(1), folder.resolve("digit.npy"));
        assertThat(
                        run(
                                "simulate --input @digit.npy --instrument matrix --rows 500"
                                        + " --output @d.npy"))
                .isZero();
        assertThat(
                        run(
                                "reconstruct --input @d.npy --instrument matrix --matrix"
                                        + " @d-matrix.npy --prior @prior --output @r.npy"))
                .isZero();
        assertThat(
                        Fixtures.errors(
                                ArrayFiles.read(folder.resolve("r.npy")), Fixtures.digits(1), 1)[0])
                .isLessThan(0.1);
    }

    @Test
    void theDemoPrintsBothMethodsAndDrawsThreeRows() throws IOException {
        assertThat(Demo.run(folder))
                .containsPattern("mprg +0\\.[1-5]")
                .containsPattern("auto +0\\.0[0-2]");
        assertThat(ImageIO.read(folder.resolve("digits.png").toFile()).getHeight())
                .isEqualTo(3 * 88 + 4);
    }

    @Test
    void theManualListsTheOptionsAsTheyAre() throws IOException {
        Path current = Files.writeString(Path.of("target/options.md"), Help.manualPage());
        assertThat(Path.of("docs/options.md"))
                .as("copy %s to docs", current)
                .hasSameTextualContentAs(current);
        assertThat(run("simulate --help")).isZero();
        assertThat(out).contains("--photons X");
    }
}
