package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.view.Views;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.Fixtures;
import org.phaseless.Monitor;
import org.phaseless.detector.Response;
import org.phaseless.image.Axis;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.NdArray;

/** The Java API, and how inputs are arranged. */
class PhaselessTest {
    private static final NdArray OBJECT =
            new NdArray(
                    List.of(
                            new Axis(Axis.TIME, 2, 5, "sec"),
                            new Axis(Axis.Y, 10, 0.5, "um"),
                            new Axis(Axis.X, 12, 0.25, "um")),
                    Fixtures.gaussian(240, 1),
                    Fixtures.gaussian(240, 2));

    private final Map<String, NdArray> arrays = Fixtures.simulate(OBJECT, "instrument=coded");

    private NdArray reconstruct(String options) {
        return Fixtures.run("reconstruct", "instrument=coded response=intensity " + options, arrays)
                .images()
                .get("result");
    }

    @Test
    void takesAndReturnsCalibratedImages() {
        Result simulated =
                Phaseless.simulate(CalibratedImage.complex(OBJECT))
                        .with("instrument", "coded")
                        .run();
        assertThat(simulated.real().axis(0)).isEqualTo(new Axis(Axis.X, 12, 1 / 3.0, "1/um"));
        Result result =
                Phaseless.reconstruct(simulated.real())
                        .with("instrument", "coded")
                        .with("masks", simulated.image("masks"))
                        .with("response", Response.INTENSITY)
                        .run();
        NdArray found = CalibratedImage.toArray(result.complex());
        assertThat(found.axes()).isEqualTo(OBJECT.axes());
        assertThat(Arrays.stream(Fixtures.errors(found, OBJECT, 2)))
                .allMatch(error -> error < 1e-3);
        assertThat(result.image("misfit").dimensionsAsLongArray()).containsExactly(12, 10, 6, 2);
        assertThatThrownBy(result::real).hasMessageContaining("complex");
    }

    @Test
    void takesAnyRealViewWhereverItsOriginIs() {
        NdArray copy =
                CalibratedImage.toArray(
                        Views.translate(
                                Views.permute(
                                        ArrayImgs.unsignedBytes(
                                                new byte[] {1, 2, 3, 4, 5, -1}, 3, 2),
                                        0,
                                        1),
                                5,
                                -7));
        assertThat(copy.shape()).containsExactly(3, 2);
        assertThat(copy.real()).containsExactly(1, 4, 2, 5, 3, 255);
    }

    @Test
    void thePixelSizeComesFromTheOptionOrTheMasksOrTheInput() {
        assertThat(reconstruct("pixel-size=650nm").axes().getLast())
                .isEqualTo(new Axis(Axis.X, 12, 0.65, "um"));
        arrays.put("masks", arrays.get("masks").withAxes(NdArray.unnamed(6, 10, 12)));
        assertThat(reconstruct("").axes()).isEqualTo(OBJECT.axes());
    }

    @Test
    void theFramesAxisIsFoundByItsLength() {
        float[] expected = reconstruct("").real();
        arrays.put("input", arrays.get("input").moveAxis(1, 3));
        assertThat(reconstruct("").real()).isEqualTo(expected);
    }

    @Test
    void anAmbiguousFramesAxisIsAskedFor() {
        NdArray input = Fixtures.gaussian(false, 1, 6, 6, 2);
        assertThatThrownBy(() -> Recording.of("input", input, new int[] {6}, null))
                .hasMessageContaining("frames-axis");
        assertThat(Recording.of("input", input, new int[] {6}, 1).array().real()[1])
                .isEqualTo(input.real()[2]);
        assertThat(
                        Recording.of(
                                        "input",
                                        Fixtures.gaussian(false, 1, 5, 2, 3),
                                        new int[] {6},
                                        null)
                                .count())
                .isEqualTo(5);
    }

    @Test
    void aMaskOfOneFrameHidesItsPixelsInAll() {
        float[] valid = new float[120];
        Arrays.fill(valid, 4, 120, 255);
        IntStream.range(0, 1440)
                .filter(i -> i % 120 < 4)
                .forEach(i -> arrays.get("input").real()[i] = 1e6f);
        arrays.put("mask", NdArray.of(valid, 10, 12));
        Outcome outcome = Fixtures.run("reconstruct", "instrument=coded", arrays);
        assertThat(outcome.report().images())
                .allMatch(image -> image.masked() == 24 && image.residual() < 1e-3);
        assertThat(outcome.images().get("misfit").real()[121]).isNaN();
    }

    @Test
    void aCancelledJobWritesNothing(@TempDir Path folder) {
        Monitor impatient =
                new Monitor() {
                    private volatile boolean started;

                    @Override
                    public void progress(double fraction, String stage) {
                        started = true;
                    }

                    @Override
                    public boolean cancelled() {
                        return started;
                    }
                };
        assertThatThrownBy(() ->
                        Fixtures.run(
                                "reconstruct",
                                "instrument=coded output=" + folder.resolve("out.npy"),
                                arrays,
                                impatient))
                .isInstanceOf(CancellationException.class);
        assertThat(folder).isEmptyDirectory();
    }
}
