package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import ij.IJ;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.JobFailedException;
import org.phaseless.Specimens;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Vectors;

class BatchTest {
    @TempDir Path folder;

    private Path in;
    private Path out;

    @BeforeEach
    void simulate() throws IOException {
        in = folder.resolve("in");
        out = folder.resolve("out");
        for (String name : List.of("=a<b>.tif", "b2.npy", "deep/c.tif")) {
            Fixtures.write(stack(name.length() / 5.0), in.resolve(name));
        }
        settings("");
    }

    private static NdArray stack(double peak) {
        return Fixtures.simulate(Specimens.bead(32, peak), Specimens.FOCUS).get("input");
    }

    private void settings(String more) throws IOException {
        Files.writeString(
                folder.resolve("s.json"),
                new Gson()
                        .toJson(
                                Fixtures.options(
                                        Specimens.FOCUS
                                                + " response=intensity tolerance=0.001 "
                                                + more)));
    }

    private String batch(String options) {
        return Fixtures.run(
                        "batch",
                        "input="
                                + in
                                + " output="
                                + out
                                + " settings="
                                + folder.resolve("s.json")
                                + " "
                                + options,
                        Map.of())
                .notes()
                .getFirst();
    }

    @Test
    void onlyWhatIsOutdatedIsRedone() throws IOException {
        assertThat(batch("subfolders=true")).startsWith("3 good; 0 were");
        assertThat(out.resolve("deep/c.tif")).exists();
        assertThat(out.resolve("summary.csv")).content().contains("'=a<b>.tif,good");
        assertThat(out.resolve("sheet.html"))
                .content()
                .contains("=a&lt;b&gt;.tif")
                .doesNotContain("a<b>");
        assertThat(IJ.openImage(out.resolve("b2.tif").toString()).getInfoProperty())
                .contains("\"wavelength\": \"532nm\"");
        Files.delete(in.resolve("b2.npy"));
        Fixtures.write(stack(0.5), in.resolve("b2.npy"));
        assertThat(batch("subfolders=true")).startsWith("3 good; 2 were");
        Fixtures.write(
                NdArray.of(Vectors.filled(1024, 4), 32, 32), in.resolve("b2-background.tif"));
        assertThat(batch("")).startsWith("2 good; 1 were");
        assertThat(ArrayFiles.read(out.resolve("b2.tif")).real()[0]).isCloseTo(0.5f, within(0.01f));
        settings("seed=1");
        assertThat(batch("filter=*.tif shard=1/2")).startsWith("1 good; 0 were");
    }

    @Test
    void aBadFileIsReportedAndTheRestGoOn() throws IOException {
        Files.writeString(in.resolve("a0.tif"), "no image");
        assertThatThrownBy(() -> batch(""))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContainingAll("a0.tif", "1 error, 2 good");
        assertThat(out.toFile().list())
                .containsExactlyInAnyOrder(
                        ".phaseless", "=a<b>.tif", "b2.tif", "summary.csv", "sheet.html");
    }

    @Test
    void clashesAndBadSettingsAreRefusedBeforeAnyWork() throws IOException {
        Files.writeString(Files.createDirectories(out).resolve("b2.tif"), "mine");
        assertThatThrownBy(() -> batch(""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not from this batch");
        Fixtures.write(stack(1), in.resolve("B2.tif"));
        assertThatThrownBy(() -> batch("overwrite=true"))
                .hasMessageContaining("would both be written");
        settings("wavelength=532");
        assertThatThrownBy(() -> batch("")).hasMessageContaining("'wavelength'");
        assertThat(out.toFile().list()).containsExactly("b2.tif");
        assertThat(out.resolve("b2.tif")).hasContent("mine");
    }

    @Test
    void aSeriesIsSolvedImageByImageWithOneGeometry() {
        in = folder.resolve("series.tif");
        Fixtures.write(
                NdArray.stack(
                        Stream.concat(Stream.of(new Axis(Axis.TIME, 2)), stack(1).axes().stream())
                                .toList(),
                        List.of(stack(1).real(), stack(2).real())),
                in);
        assertThat(batch("shared-geometry=true")).startsWith("2 good");
        assertThat(
                        Specimens.error(
                                ArrayFiles.read(out.resolve("series-00002.tif")),
                                Specimens.bead(32, 2),
                                0))
                .isLessThan(0.03);
    }

    @Test
    void aRegionIsSolvedWithAMarginAndChannelsAreLoopedOver() {
        NdArray stack =
                Fixtures.simulate(
                                Specimens.bead(160, 1),
                                Specimens.FOCUS + " distances=-8um,0um,8um,16um")
                        .get("input");
        NdArray channels =
                NdArray.stack(
                                Stream.concat(
                                                Stream.of(new Axis(Axis.CHANNEL, 4)),
                                                stack.axes().stream())
                                        .toList(),
                                Collections.nCopies(4, stack.real()))
                        .moveAxis(0, 1);
        NdArray result =
                Fixtures.run(
                                "reconstruct",
                                Specimens.FOCUS
                                        + " distances=-8um,0um,8um,16um response=intensity"
                                        + " tolerance=0.001 region=60,50,48,44",
                                Map.of("input", channels))
                        .images()
                        .get("result");
        assertThat(result.shape()).containsExactly(4, 44, 48);
        assertThat(
                        Specimens.error(
                                NdArray.stack(
                                        Axis.ofPicture(44, 48), List.of(result.vector(3, 44 * 48))),
                                Specimens.bead(160, 1).cropped(50, 60, 44, 48),
                                0))
                .isLessThan(0.06);
        assertThatThrownBy(() ->
                        Fixtures.run(
                                "reconstruct",
                                "instrument=fourier region=1,1,9,9",
                                Map.of("input", stack)))
                .hasMessageContaining("far field");
    }
}
