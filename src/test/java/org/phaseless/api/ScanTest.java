package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;

/** The geometry that Fourier ptychography and ptychography find by themselves. */
class ScanTest {

    @ParameterizedTest
    @CsvSource({
        "wavelength=532nm,wavelength=1064nm",
        "led-grid,led-order=snake led-grid",
        "led-pitch=4.5mm,led-pitch=7mm"
    })
    void wrongLedsAreNotCalledGood(String right, String wrong) {
        assertThat(
                        Fixtures.run(
                                        "reconstruct",
                                        Specimens.FPM.replace(right, wrong),
                                        Fixtures.simulate(
                                                Specimens.tissue(96, 3),
                                                Specimens.FPM + " photons=3000"))
                                .report()
                                .worst()
                                .verdict())
                .isNotEqualTo(Verdict.GOOD);
    }

    @Test
    void aQuickLookUnderLedsIsNearTheTruth() {
        NdArray truth = Specimens.tissue(96, 3);
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        Specimens.FPM + " defocus=0um response=intensity tolerance=0.1",
                        Fixtures.simulate(truth, Specimens.FPM + " photons=3000"));
        assertThat(outcome.report().worst().residual()).isLessThan(0.1);
        assertThat(Specimens.error(outcome.images().get("result"), truth, 8)).isLessThan(0.2);
    }

    @Test
    void defocusIsFoundAndTilesLeaveNoSeam() {
        NdArray truth = Specimens.tissue(216, 4);
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        Specimens.FPM + " tile=64 response=intensity leds=x",
                        withLeds(
                                Fixtures.simulate(
                                        truth, Specimens.FPM + " photons=5000 defocus=-70um")));
        assertThat((float) outcome.report().worst().fitted().get("defocus"))
                .isCloseTo(-70, within(5f));
        assertThat(outcome.report().worst().fitted()).containsEntry("tiles", 4);
        assertThat(Specimens.error(outcome.images().get("result"), truth, 16)).isLessThan(0.2);
    }

    private static Map<String, NdArray> withLeds(Map<String, NdArray> arrays) {
        Grid lamps = new Grid(5, 5);
        float[] along =
                lamps.fill(
                        (y, x) -> 4.5 * (x - 2) / Math.hypot(80, 4.5 * Math.hypot(y - 2, x - 2)));
        arrays.put(
                "leds",
                NdArray.of(
                        Vectors.of(50, i -> along[i % 2 == 0 ? i / 2 : i / 2 % 5 * 5 + i / 10]),
                        25,
                        2));
        return arrays;
    }

    @Test
    void swappedScanAxesAreCorrectedAndAProbeIsEstimated() {
        NdArray truth = Specimens.tissue(80, 5);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, Specimens.PTYCHO + " photons=3000");
        float[] pairs = arrays.get("positions").real();
        Map<String, NdArray> swapped = new HashMap<>(arrays);
        swapped.put(
                "positions",
                NdArray.of(Vectors.of(pairs.length, i -> pairs[i ^ 1]), pairs.length / 2, 2));
        Outcome corrected = Fixtures.run("reconstruct", Specimens.PTYCHO, swapped);
        assertThat(corrected.report().worst().reason()).contains("axes swapped");

        assertThat(Specimens.error(corrected.images().get("result"), truth, 16)).isLessThan(0.02);
        arrays.remove("probe");
        assertThat(
                        Fixtures.run("reconstruct", Specimens.PTYCHO, arrays)
                                .report()
                                .worst()
                                .residual())
                .isLessThan(0.012);
    }

    @Test
    void aRoughProbeIsRefinedAndALooseToleranceEndsEarly() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(Specimens.tissue(80, 6), Specimens.PTYCHO + " photons=3000");
        Arrays.stream(new float[][] {arrays.get("probe").real(), arrays.get("probe").imaginary()})
                .forEach(part ->
                        Vectors.multiply(
                                part,
                                new Grid(32, 32)
                                        .fill((y, x) ->
                                                1 + 0.5 * Math.sin(y / 3) * Math.cos(x / 4))));
        String options = Specimens.PTYCHO + " response=intensity";
        assertThat(Fixtures.run("reconstruct", options, arrays).report().worst().residual())
                .isLessThan(0.012);
        assertThat(
                        Fixtures.run("reconstruct", options + " tolerance=0.15", arrays)
                                .report()
                                .worst()
                                .residual())
                .isBetween(0.03, 0.15);
    }
}
