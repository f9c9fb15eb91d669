package org.phaseless.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.api.Outcome;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** Files of named arrays, folders and tables. */
class FormatsTest {
    private static final Path SAMPLES = Path.of("../shared/data/formats");

    @TempDir Path folder;

    @Test
    void everyDenseArrayOfThePublicSamplesReadsAsExpected() throws IOException {
        assumeTrue(Files.isDirectory(SAMPLES), "Skipped, as ../shared/data/formats is absent.");
        int read = 0;
        for (Map.Entry<String, JsonElement> file :
                JsonParser.parseString(Files.readString(SAMPLES.resolve("expected.json")))
                        .getAsJsonObject()
                        .entrySet()) {
            for (Map.Entry<String, JsonElement> dataset :
                    file.getValue().getAsJsonObject().entrySet()) {
                JsonObject expected = dataset.getValue().getAsJsonObject();
                String name =
                        SAMPLES.resolve(file.getKey())
                                + (dataset.getKey().isEmpty() ? "" : ":" + dataset.getKey());
                if (expected.has("sum")
                        && !expected.has("sparse")
                        && !name.matches(".*mat73.*:(.*string.*|empty|#.*)")) {
                    compare(
                            name,
                            name.contains("mat73")
                                    ? ArrayFiles.read(name).transposed()
                                    : ArrayFiles.read(name),
                            expected);
                    read++;
                }
            }
        }
        assertThat(read).isGreaterThan(50);
        assertThatThrownBy(() -> ArrayFiles.read(SAMPLES + "/mat5/partial.mat"))
                .hasMessageContainingAll("several arrays", "var1 (128 x 128)");
        assertThatThrownBy(() -> ArrayFiles.read(SAMPLES + "/mat5/testsparse_7.4_GLNX86.mat"))
                .hasMessageContaining("not a dense array");
    }

    private static void compare(String name, NdArray array, JsonObject expected) {
        assertThat(array.shape())
                .as(name)
                .isEqualTo(
                        expected.getAsJsonArray("shape").asList().stream()
                                .mapToInt(JsonElement::getAsInt)
                                .toArray());
        List<JsonElement> values = expected.getAsJsonArray("first_values_row_major").asList();
        for (int i = 0; i < values.size(); i++) {
            Matcher parts =
                    Pattern.compile(
                                    "\\(?(-?[\\d.]+(?:e[-+]\\d+)?(?![\\d.e]*j))?(?:([-+]?[\\d.]+(?:e[-+]\\d+)?)j)?\\)?")
                            .matcher(values.get(i).getAsString());
            assertThat(parts.matches()).as(values.get(i).toString()).isTrue();
            assertThat(array.real()[i])
                    .as(name)
                    .isCloseTo(
                            parts.group(1) == null ? 0 : Float.parseFloat(parts.group(1)),
                            within(1e-5f));
            assertThat(array.isComplex() ? array.imaginary()[i] : 0)
                    .as(name)
                    .isCloseTo(
                            parts.group(2) == null ? 0 : Float.parseFloat(parts.group(2)),
                            within(1e-5f));
        }
        if (!array.isComplex()) {
            assertThat(Vectors.mean(array.real()) * array.real().length)
                    .as(name)
                    .isCloseTo(expected.get("sum").getAsDouble(), within(1e-2));
        }
    }

    @Test
    void aFolderIsStackedInNaturalOrderAndAListAsTyped() {
        IntStream.of(10, 2, 1)
                .forEach(n ->
                        Fixtures.write(
                                NdArray.of(Vectors.filled(4, n), 2, 2),
                                folder.resolve("frame" + n + ".tif")));
        assertThat(ArrayFiles.read(folder.toString()).real())
                .containsExactly(1, 1, 1, 1, 2, 2, 2, 2, 10, 10, 10, 10);
        assertThat(
                        ArrayFiles.read(
                                        folder.resolve("frame10.tif")
                                                + ", "
                                                + folder.resolve("frame1.tif"))
                                .real())
                .containsExactly(10, 10, 10, 10, 1, 1, 1, 1);
        Fixtures.write(NdArray.of(new float[6], 2, 3), folder.resolve("odd.tif"));
        assertThatThrownBy(() -> ArrayFiles.read(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("odd.tif");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "y,x\n1.5,-2\n3,4.25",
                "\ufeffY;X\r\n1,5;-2\r\n\r\n3;4,25\r\n;\r\n",
                "My scan of 5 May\n\ny\tx\n1.5\t-2\n3\t4.25\n",
                "# y x\n1.5e0  -2\n3 4.25",
                "\"1,5\",-2\n3,\"4,25\"",
                "1.5, -2,\n3, 4.25,",
                "1,5 -2\n3 4,25"
            })
    void aTableIsTheSameHoweverItWasSaved(String text) throws IOException {
        NdArray table = ArrayFiles.read(Files.writeString(folder.resolve("t.csv"), text));
        assertThat(table.shape()).containsExactly(2, 2);
        assertThat(table.real()).containsExactly(1.5f, -2, 3, 4.25f);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1;2/3/4;5|line 2",
                "1;2/oops/4;5|line 2",
                "1;2/3;x/4;5|line 2",
                "1.234;2/1,5;3|thousands",
                "1;2/#REF!;3/4;5|line 2",
                "a;b|no numbers"
            })
    void aDamagedTableIsRefusedWithTheCause(String lines, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), lines.replace('/', '\n'));
        assertThatThrownBy(() -> ArrayFiles.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEmptyLastColumnLeavesTheOthersTheirNames() throws IOException {
        Path file =
                Files.writeString(folder.resolve("t.csv"), "frame,na_x,na_y\n0,0.5,\n1,0.25,\n");
        assertThat(ArrayFiles.read(file, "na_x").real()).containsExactly(0.5f, 0.25f);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.mat", "a.h5", "a.npz", "a.cxi"})
    void aFileThatIsNotWhatItsNameSaysIsRefused(String name) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "Not what it says. ".repeat(20));
        assertThatThrownBy(() -> ArrayFiles.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(name);
    }

    @Test
    void aCxiFileBringsItsGeometry() {
        NdArray truth = Specimens.tissue(64, 1);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, Specimens.PTYCHO);
        float[] pairs = arrays.get("positions").real();
        double pixel = 1e-10 * 2 / (32 * 75e-6);
        Path file = folder.resolve("scan.cxi");
        try (WritableHdfFile cxi = HdfFile.write(file)) {
            WritableGroup entry = cxi.putGroup("entry_1");
            entry.putGroup("data_1")
                    .putDataset(
                            "data",
                            IntStream.range(0, pairs.length / 2)
                                    .mapToObj(j ->
                                            IntStream.range(0, 32)
                                                    .mapToObj(row ->
                                                            arrays.get("input")
                                                                    .vector(32 * j + row, 32))
                                                    .toArray(float[][]::new))
                                    .toArray(float[][][]::new));
            entry.putGroup("sample_1")
                    .putGroup("geometry_1")
                    .putDataset(
                            "translation",
                            IntStream.range(0, pairs.length / 2)
                                    .mapToObj(j ->
                                            new double[] {
                                                0.01 + pixel * pairs[2 * j + 1],
                                                pixel * pairs[2 * j],
                                                0
                                            })
                                    .toArray(double[][]::new));
            WritableGroup instrument = entry.putGroup("instrument_1");
            instrument
                    .putGroup("source_1")
                    .putDataset("energy", new double[] {1.98644586e-25 / 1e-10});
            WritableGroup detector = instrument.putGroup("detector_1");
            Map.of("distance", 2.0, "x_pixel_size", 75e-6, "y_pixel_size", 75e-6)
                    .forEach((name, value) -> detector.putDataset(name, new double[] {value}));
        }
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        "instrument=ptycho tolerance=0.001 input=" + file,
                        Map.of("probe", arrays.get("probe")));
        assertThat(outcome.report().worst().fitted()).doesNotContainKey("orientation");
        assertThat(outcome.images().get("result").axes().getLast().step())
                .isCloseTo(1e6 * pixel, within(1e-6));
        assertThat(Specimens.error(outcome.images().get("result"), truth, 16)).isLessThan(0.02);
        assertThat(Fixtures.run("inspect", "input=" + file, Map.of()).notes())
                .contains("entry_1/data_1/data: " + pairs.length / 2 + " x 32 x 32, float32");
    }
}
