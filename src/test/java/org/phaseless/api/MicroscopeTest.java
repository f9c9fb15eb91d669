package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/** Optical instruments from end to end, on simulated specimens. */
class MicroscopeTest {
    private static final String NEAR =
            "instrument=ptycho wavelength=532nm pixel-size=1um detector-distance=100um"
                    + " focus-distance=1m";
    private static final String HOLOGRAM =
            "instrument=focus wavelength=532nm pixel-size=0.5um distances=";

    @TempDir Path folder;

    private static Outcome solve(String options, Map<String, NdArray> arrays) {
        return Fixtures.run("reconstruct", options, arrays);
    }

    private static double error(Outcome outcome, NdArray truth) {
        return Specimens.error(outcome.images().get("result"), truth, 16);
    }

    @ParameterizedTest
    @ValueSource(strings = {Specimens.FOCUS, Specimens.FPM, Specimens.PTYCHO, NEAR})
    void aBeadHasItsPhaseDespiteADarkOffset(String optics) {
        Outcome outcome =
                solve(
                        optics,
                        Fixtures.simulate(
                                Specimens.bead(96, 2), optics + " photons=3000 offset=0.1"));
        assertThat(Specimens.beadRatio(outcome.images().get("result"), 2))
                .isCloseTo(1, within(0.05));
        assertThat(outcome.report().worst().verdict()).isEqualTo(Verdict.GOOD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"instrument=coded", Specimens.FOCUS, Specimens.FPM, Specimens.PTYCHO})
    void anUndisclosedCurveCostsLessThanTwoDecibels(String optics) {
        NdArray truth = Specimens.tissue(96, 1);
        String camera = optics + " photons=1000 saturated=0.05";
        Outcome learnt =
                solve(
                        optics + " response-plot=" + folder.resolve("curve.png"),
                        Fixtures.simulate(truth, camera + " gamma=0.6"));
        assertThat(error(learnt, truth))
                .isLessThan(0.1)
                .isLessThan(
                        1.26
                                * error(
                                        solve(
                                                optics + " response=intensity",
                                                Fixtures.simulate(truth, camera)),
                                        truth));

        assertThat(folder.resolve("curve.png")).isNotEmptyFile();
    }

    @Test
    void driftBrightnessAndDistancesAreFoundAndCanBeSaved() {
        NdArray truth = Specimens.tissue(96, 2);
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        truth, Specimens.FOCUS.replace("-20um", "-21.5um") + " photons=5000");
        Grid grid = new Grid(96, 96);
        float[] moved = grid.rolled(arrays.get("input").vector(1, grid.size()), 3, -2);
        Vectors.scale(moved, 1.2);
        System.arraycopy(moved, 0, arrays.get("input").real(), grid.size(), grid.size());
        Path file = folder.resolve("scope.npz");
        Outcome first = solve(Specimens.FOCUS + " save-instrument=" + file, arrays);
        Map<String, Object> fitted = first.report().worst().fitted();
        assertThat(((float[]) fitted.get("driftY"))[1]).isCloseTo(3, within(0.2f));
        assertThat(((float[]) fitted.get("distances"))[4]).isCloseTo(-21.5f, within(0.7f));
        assertThat(
                        solve(Specimens.FOCUS + " fixed-geometry=true", arrays)
                                .report()
                                .worst()
                                .residual())
                .isGreaterThan(0.03);
        assertThat(
                        solve(
                                        Specimens.FOCUS
                                                + " fixed-geometry=true load-instrument="
                                                + file,
                                        arrays)
                                .report()
                                .worst()
                                .residual())
                .isLessThan(0.01);
    }

    @Test
    void aNoisyHologramOfAWideFieldHasALevelBackground() {
        Outcome outcome =
                solve(
                        HOLOGRAM + "100um object=phase",
                        Fixtures.simulate(Specimens.bead(320, 1), HOLOGRAM + "100um photons=200"));
        float[] phase =
                outcome.images().get("result").details().companions().get(Details.PHASE).real();
        float[] bead = Specimens.beadPhase(320, 1);
        assertThat(
                        Quantiles.of(phase, Vectors.of(bead.length, i -> bead[i] < 1e-3 ? 1 : 0))
                                .spread())
                .isLessThan(0.05);
        assertThat(Specimens.beadRatio(outcome.images().get("result"), 1))
                .isCloseTo(1, within(0.05));
    }

    @Test
    void aHologramIsFocusedDividedAndMeasuredInNanometres() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(Specimens.bead(96, 1), HOLOGRAM + "60um photons=20000");
        float[] lamp = new Grid(96, 96).fill((y, x) -> 500 + 3 * x + 40 * Math.sin(y));
        float[] values = arrays.get("input").real();
        arrays.put(
                "input",
                NdArray.of(Vectors.of(values.length, i -> 100 + lamp[i] * values[i]), 96, 96));
        arrays.put("background", NdArray.of(Vectors.of(values.length, i -> 100 + lamp[i]), 96, 96));
        arrays.put("dark", NdArray.of(Vectors.filled(values.length, 100), 96, 96));
        Outcome outcome = solve(HOLOGRAM + "auto phase-unit=nm refocus=0um:30um:60um", arrays);
        assertThat(((float[]) outcome.report().worst().fitted().get("distances"))[0])
                .isCloseTo(60, within(5f));
        assertThat(outcome.report().worst().reason()).contains("taken as intensities");
        assertThat(Specimens.beadRatio(outcome.images().get("result"), 1))
                .isCloseTo(532 / (2 * Math.PI), within(25.0));
        assertThat(
                        Hyperstacks.of("", outcome.images().get("result"))
                                .getCalibration()
                                .getValueUnit())
                .isEqualTo("nm");
        assertThat(outcome.images().get("refocused").axes().getFirst())
                .isEqualTo(new Axis(Axis.Z, 3, 30, "um"));
    }

    @Test
    void aLampAndAFieldStopAreModelled() {
        NdArray truth = Specimens.bead(96, 1.5);
        float[] stop =
                new Grid(96, 96)
                        .fill((y, x) -> 1 / (1 + Math.exp(Math.hypot(y - 48, x - 48) - 40)));
        Vectors.multiply(truth.real(), stop);
        Vectors.multiply(truth.imaginary(), stop);
        String optics = Specimens.FOCUS + " condenser-na=0.04";
        assertThat(
                        Specimens.beadRatio(
                                solve(optics, Fixtures.simulate(truth, optics + " photons=20000"))
                                        .images()
                                        .get("result"),
                                1.5))
                .isCloseTo(1, within(0.08));
    }

    @Test
    void aLampTakenForALaserIsDoubted() {
        Assessment result =
                solve(
                                Specimens.FOCUS,
                                Fixtures.simulate(
                                        Specimens.tissue(64, 3),
                                        Specimens.FOCUS + " condenser-na=0.05 photons=20000"))
                        .report()
                        .worst();
        assertThat(result.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(result.reason()).contains("'condenser-na', which is roughly 0.05");
    }

    @Test
    void distancesOfTheWrongSignAreDoubted() {
        Assessment result =
                solve(
                                HOLOGRAM + "0um,-5um,5um,-20um,20um,-60um",
                                Fixtures.simulate(Specimens.bead(64, 2), Specimens.FOCUS))
                        .report()
                        .worst();
        assertThat(result.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(result.reason()).contains("wrong sign");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "hio", "raar"})
    void onePatternWithABeamstopGivesTheObjectUpToAHalfTurn(String method) {
        NdArray truth = Fixtures.digits(1);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, "instrument=fourier");
        arrays.put(
                "mask",
                NdArray.of(
                        new Grid(56, 56).fill((y, x) -> Math.hypot(y - 28, x - 28) < 1.2 ? 0 : 1),
                        56,
                        56));
        Outcome outcome =
                solve(
                        "instrument=fourier size=28x28 object=nonnegative response=intensity"
                                + " method="
                                + method,
                        arrays);
        Quantiles found = Quantiles.of(outcome.images().get("result").real());
        assertThat(found.at(0.9) / Quantiles.of(truth.real()).at(0.9)).isCloseTo(1, within(0.1));
        assertThat(outcome.report().worst().residual()).isLessThan(0.03);
        assertThat(outcome.report().worst().masked()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"instrument=coded", Specimens.FOCUS})
    void variationAndASupportBothHelpWithFewPhotons(String optics) {
        NdArray truth = Specimens.bead(64, 1.5);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, optics + " photons=5");
        double plain = error(solve(optics + " response=intensity", arrays), truth);
        assertThat(error(solve(optics + " response=intensity prior=tv", arrays), truth))
                .isLessThan(0.6 * plain);
        assertThat(error(solve(optics + " response=intensity object=phase", arrays), truth))
                .isLessThan(0.95 * plain);
        if (optics.equals(Specimens.FOCUS)) {
            arrays.put(
                    "support",
                    NdArray.of(
                            new Grid(64, 64)
                                    .fill((y, x) -> Math.hypot(y - 30, x - 33) < 12 ? 1 : 0),
                            64,
                            64));
            assertThat(error(solve(optics + " response=intensity", arrays), truth))
                    .isLessThan(0.8 * plain);
        }
    }

    @Test
    void badPixelsOfAnIntegerStackAreMaskedAndCountedOnAnyThreads() {
        Map<String, NdArray> arrays = Fixtures.simulate(Specimens.bead(48, 1), Specimens.FOCUS);
        float[] values = arrays.get("input").real();
        NdArray counts =
                NdArray.of(
                        Vectors.of(
                                values.length,
                                i ->
                                        i % 1000 == 1
                                                ? 32767
                                                : i % 1000 == 2
                                                        ? -1
                                                        : Math.round(5000 * values[i])),
                        6,
                        48,
                        48);
        arrays.put("input", counts.moveAxis(0, 2).with(Details.ofIntegers(16, true)));
        Outcome outcome = solve(Specimens.FOCUS + " threads=1", arrays);
        assertThat(outcome.report().worst().masked()).isEqualTo(28);
        assertThat(outcome.report().worst().residual()).isLessThan(0.002);
        assertThat(solve(Specimens.FOCUS + " threads=3", arrays).images().get("result").real())
                .isEqualTo(outcome.images().get("result").real());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "na=1.2|'na' is 1.2",
                "wavelength=532|unit",
                "distances=0,5,9,1,2,3|each have a unit",
                "distances=1um,2um|There are 2 distances",
                "distances=5um|'series'",
                "pixel-size=1nm|'pixel-size'",
                "background-roi=40,0,20,5|outside",
                "condenser-na=0.95|'condenser-na'"
            })
    void impossibleOpticsAreRefusedByName(String option, String message) {
        Map<String, NdArray> arrays = Fixtures.simulate(Specimens.bead(48, 1), Specimens.FOCUS);
        assertThatThrownBy(() -> solve(Specimens.FOCUS + " " + option, arrays))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
