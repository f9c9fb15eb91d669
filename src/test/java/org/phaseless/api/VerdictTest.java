package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** Wrong images, of each way that we know to get one, are not called good. */
class VerdictTest {
    private static final int COUNT = 4;

    private static Outcome assertWrongAndNotGood(
            String options, Map<String, NdArray> arrays, NdArray truth) {
        Outcome outcome = Fixtures.run("reconstruct", options, arrays);
        double[] errors = Fixtures.errors(outcome.images().get("result"), truth, COUNT);
        assertThat(Arrays.stream(errors).max().orElseThrow())
                .as("the case must give a wrong image")
                .isGreaterThan(0.3);
        for (int i = 0; i < COUNT; i++) {
            assertThat(
                            errors[i] < 0.3
                                    || outcome.report().images().get(i).verdict() != Verdict.GOOD)
                    .as("error %s, %s", errors[i], outcome.report().images().get(i))
                    .isTrue();
        }
        return outcome;
    }

    private static Map<String, NdArray> measure(
            NdArray truth, String instrument, String option, NdArray operator) {
        NdArray input =
                Fixtures.run(
                                "simulate",
                                "instrument=" + instrument,
                                Map.of("input", truth, option, operator))
                        .images()
                        .get("measurements");
        return new HashMap<>(Map.of("input", input, option, operator));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prior=digits restarts=2",
                "prior=digits method=mprg restarts=1",
                "prior=none"
            })
    void theWrongMatrixFails(String options) {
        Map<String, NdArray> arrays =
                measure(
                        Fixtures.digits(COUNT),
                        "matrix",
                        "matrix",
                        Fixtures.gaussian(false, 1, 200, 784));
        arrays.put("matrix", Fixtures.gaussian(false, 2, 200, 784));
        Outcome outcome =
                assertWrongAndNotGood(
                        "instrument=matrix " + options, arrays, Fixtures.digits(COUNT));
        assertThat(outcome.report().images()).allMatch(image -> image.verdict() == Verdict.FAILED);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 40})
    void tooFewMeasurements(int rows) {
        Outcome outcome =
                assertWrongAndNotGood(
                        "instrument=matrix prior=digits",
                        measure(
                                Fixtures.digits(COUNT),
                                "matrix",
                                "matrix",
                                Fixtures.gaussian(false, 1, rows, 784)),
                        Fixtures.digits(COUNT));
        assertThat(outcome.report().worst().heldOutResidual() == null).isEqualTo(rows < 32);
    }

    @Test
    void anObjectUnlikeThePriorIsCalledInvented() {
        NdArray noise = Fixtures.gaussian(false, 1, COUNT, 28, 28);
        Outcome outcome =
                assertWrongAndNotGood(
                        "instrument=matrix prior=digits restarts=2",
                        measure(noise, "matrix", "matrix", Fixtures.gaussian(false, 2, 200, 784)),
                        noise);
        assertThat(outcome.report().worst().reason()).contains("invented");
    }

    @ParameterizedTest
    @CsvSource({"digits,true", "digits,false", "none,true", "none,false"})
    void rowsThatRepeatOrMixAFewDoNotVouchForEachOther(String prior, boolean repeat) {
        float[] few = Fixtures.gaussian(15 * 784, 1);
        float[] mix = Fixtures.gaussian(200 * 15, 2);
        float[] matrix = new float[200 * 784];
        for (int i = 0; i < mix.length; i++) {
            Vectors.add(
                    matrix,
                    i / 15 * 784,
                    !repeat ? mix[i] : i / 15 % 15 == i % 15 ? 1 : 0,
                    few,
                    i % 15 * 784,
                    784);
        }
        assertWrongAndNotGood(
                "instrument=matrix prior=" + prior,
                measure(Fixtures.digits(COUNT), "matrix", "matrix", NdArray.of(matrix, 200, 784)),
                Fixtures.digits(COUNT));
    }

    @Test
    void pixelsThatNoMaskLightsAreNotVouchedFor() {
        NdArray truth = Fixtures.gaussian(true, 1, COUNT, 16, 16);
        NdArray masks = Fixtures.gaussian(false, 2, 8, 16, 16);
        IntStream.range(0, masks.real().length)
                .filter(i -> i % 16 < 6)
                .forEach(i -> masks.real()[i] = 0);
        assertThat(
                        assertWrongAndNotGood(
                                        "instrument=coded",
                                        measure(truth, "coded", "masks", masks),
                                        truth)
                                .report()
                                .worst()
                                .reason())
                .contains("does not see");
    }

    @Test
    void theWrongZeroFrequencyIsNoticedThoughItFits() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(Fixtures.digits(COUNT), "instrument=coded zero-frequency=corner");
        NdArray truth =
                new NdArray(
                        Fixtures.digits(COUNT).axes(),
                        Fixtures.digits(COUNT).real(),
                        new float[COUNT * 784]);
        assertThat(
                        assertWrongAndNotGood("instrument=coded", arrays, truth)
                                .report()
                                .worst()
                                .reason())
                .contains("zero-frequency");
    }

    @Test
    void theWrongMasksFail() {
        NdArray truth = Fixtures.gaussian(true, 1, COUNT, 16, 16);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, "instrument=coded");

        arrays.put("masks", Fixtures.simulate(truth, "instrument=coded seed=1").get("masks"));
        assertThat(
                        assertWrongAndNotGood("instrument=coded", arrays, truth)
                                .report()
                                .worst()
                                .verdict())
                .isEqualTo(Verdict.FAILED);
    }

    @Test
    void aBlankImageFailsAlone() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(Fixtures.gaussian(false, 1, 3, 6, 6), "instrument=matrix");
        Arrays.fill(arrays.get("input").real(), 0, 216, 7);
        Arrays.fill(arrays.get("input").real(), 216, 432, Float.NaN);
        Outcome outcome = Fixtures.run("reconstruct", "instrument=matrix", arrays);
        assertThat(outcome.report().images())
                .extracting(Assessment::verdict)
                .containsExactly(Verdict.FAILED, Verdict.FAILED, Verdict.GOOD);
        assertThat(outcome.images().get("result").vector(0, 72)).containsOnly(0);
    }
}
