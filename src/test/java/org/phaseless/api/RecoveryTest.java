package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;
import org.phaseless.prior.Generator;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Priors;
import org.phaseless.prior.UnitImages;

/** Whole reconstructions, up to the sign or phase that no measurement sees. */
class RecoveryTest {
    private static final String DIGITS = "instrument=matrix prior=digits ";

    private static NdArray result(Outcome outcome) {
        return outcome.images().get("result");
    }

    private static Map<String, NdArray> measuredDigits(int count, int rows, String response) {
        return Fixtures.simulate(
                Fixtures.digits(count),
                "instrument=matrix unit-norm=true noise=0.01 rows="
                        + rows
                        + " response="
                        + response);
    }

    private static void assertRecovered(
            Outcome outcome, NdArray truth, int count, double meanError) {
        assertThat(
                        Arrays.stream(Fixtures.errors(result(outcome), truth, count))
                                .average()
                                .orElseThrow())
                .isLessThan(meanError);
        assertThat(outcome.report().images())
                .hasSize(count)
                .allMatch(image -> image.verdict() == Verdict.GOOD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"amplitude", "tanh", "square-sine"})
    void autoRecoversDigitsWithoutKnowingTheResponse(String response) {
        Outcome outcome = Fixtures.run("reconstruct", DIGITS, measuredDigits(8, 200, response));
        assertRecovered(outcome, Fixtures.digits(8), 8, 0.03);
        assertThat(result(outcome).shape()).containsExactly(8, 28, 28);
        assertThat(outcome.report().scale()).contains("cannot be known");
    }

    @ParameterizedTest
    @ValueSource(strings = {"negated", "outliers", "offset", "missing"})
    void autoShrugsOffDistortions(String distortion) {
        Map<String, NdArray> arrays = measuredDigits(6, 200, "amplitude");
        float[] y = arrays.get("input").real();
        for (int i = 0; i < y.length; i++) {
            y[i] =
                    switch (distortion) {
                        case "negated" -> -y[i];
                        case "outliers" -> i % 20 == 0 ? i % 11 : y[i];
                        case "offset" -> 1000 * y[i] + 5000;
                        default -> i % 20 == 0 ? Float.NaN : y[i];
                    };
        }
        Outcome outcome = Fixtures.run("reconstruct", DIGITS, arrays);
        assertThat(
                        Arrays.stream(Fixtures.errors(result(outcome), Fixtures.digits(6), 6))
                                .average()
                                .orElseThrow())
                .isLessThan(0.06);
        assertThat(outcome.report().worst().verdict()).isNotEqualTo(Verdict.FAILED);
        assertThat(outcome.report().worst().masked())
                .isEqualTo(distortion.equals("missing") ? 10 : 0);
    }

    @Test
    void mprgReachesThePapersAccuracyAndIsJudgedBySeparateEvidence() {
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        DIGITS + "method=mprg restarts=4",
                        measuredDigits(6, 400, "tanh"));
        double error =
                Arrays.stream(Fixtures.errors(result(outcome), Fixtures.digits(6), 6))
                        .average()
                        .orElseThrow();
        assertThat(error).isBetween(0.1, 0.4);
        assertThat(outcome.report().images())
                .allMatch(image ->
                        image.heldOutResidual() != null && image.reason().contains("separate fit"));
        assertThat(
                        outcome.report().images().stream()
                                .mapToDouble(Assessment::expectedError)
                                .average()
                                .orElseThrow())
                .isCloseTo(error, within(0.1));
    }

    @ParameterizedTest
    @CsvSource({
        "matrix,false,intensity,intensity,1e-4", "matrix,true,amplitude,amplitude,1e-4",
                "matrix,false,amplitude,auto,1e-4", "matrix,true,intensity,auto,1e-4",
        "coded,true,intensity,intensity,1e-4", "coded,true,amplitude,auto,1e-4",
                "coded,true,tanh,auto,1e-2", "matrix,false,square-sine,auto,1e-2"
    })
    void autoNeedsNoPriorWhereThereAreEnoughMeasurements(
            String instrument, boolean complex, String recorded, String response, double error) {
        NdArray truth = Fixtures.gaussian(complex, 3, 12, 15);
        Vectors.scale(truth.real(), instrument.equals("matrix") ? 0.1 : 1);
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        "instrument=" + instrument + " response=" + response,
                        Fixtures.simulate(
                                truth, "instrument=" + instrument + " response=" + recorded));
        assertRecovered(outcome, truth, 1, error);
        double norm = response.equals("auto") ? 1 : Vectors.norm(truth.vector(0, 180));
        assertThat(Vectors.norm(result(outcome).vector(0, 180)) / norm).isCloseTo(1, within(1e-3));
    }

    @ParameterizedTest
    @CsvSource({
        "instrument=coded patterns=1,instrument=coded",
        "instrument=matrix rows=200 complex-matrix=true,instrument=matrix",
        "instrument=matrix rows=200,instrument=matrix engine=tensorflow"
    })
    void aGeneratorServesEveryInstrumentAndEngineAtTheTrueScale(String simulation, String options) {
        NdArray truth = NdArray.of(Fixtures.digits(2).vector(1, 784), 28, 28);
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        options + " prior=digits response=intensity",
                        Fixtures.simulate(truth, simulation));
        assertThat(Fixtures.relativeError(result(outcome).real(), truth.real())).isLessThan(0.05);
        assertThat(outcome.report().engine())
                .isEqualTo(options.contains("tensorflow") ? "tensorflow" : "java");
    }

    @Test
    void aGeneratorsOwnImageIsFoundInItsRange() {
        try (Generator generator = Generator.open(Priors.DIGITS, EngineChoice.JAVA, 1)) {
            NdArray truth =
                    NdArray.of(
                            new UnitImages(generator, 1)
                                    .of(generator.drawLatents(1, new SplittableRandom(5)))[0],
                            28,
                            28);
            assertRecovered(
                    Fixtures.run(
                            "reconstruct",
                            DIGITS,
                            Fixtures.simulate(truth, "instrument=matrix rows=200")),
                    truth,
                    1,
                    0.01);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nonnegative", "phase"})
    void theKindOfObjectIsKept(String kind) {
        NdArray truth = Fixtures.gaussian(kind.equals("phase"), 4, 24, 24);
        float[] x = truth.vector(0, 576);
        ObjectKind.valueOf(kind.toUpperCase(Locale.ROOT)).project(x);
        truth = NdArray.stack(truth.axes(), List.of(x));
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        "instrument=coded object=" + kind,
                        Fixtures.simulate(truth, "instrument=coded patterns=3 photons=1000"));
        assertRecovered(outcome, truth, 1, 0.05);
        float[] projected = result(outcome).vector(0, 576);
        ObjectKind.valueOf(kind.toUpperCase(Locale.ROOT)).project(projected);
        assertThat(Fixtures.relativeError(projected, result(outcome).vector(0, 576)))
                .isLessThan(1e-5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"method=auto", "method=mprg restarts=3 iterations=5"})
    void anImageDependsOnTheSeedAndNotOnThreadsOrNeighbours(String method) {
        Map<String, NdArray> arrays = measuredDigits(3, 200, "amplitude");
        float[] inBatch =
                result(Fixtures.run("reconstruct", DIGITS + method + " threads=3", arrays))
                        .vector(1, 784);
        arrays.put("input", NdArray.of(arrays.get("input").vector(1, 200), 200));
        assertThat(
                        result(Fixtures.run("reconstruct", DIGITS + method + " threads=1", arrays))
                                .real())
                .isEqualTo(inBatch);
        assertThat(result(Fixtures.run("reconstruct", DIGITS + method + " seed=1", arrays)).real())
                .isNotEqualTo(inBatch);
    }

    @Test
    void threadsDoNotChangeALargeResult() {
        Map<String, NdArray> arrays =
                Fixtures.simulate(Fixtures.gaussian(true, 1, 96, 100), "instrument=coded");
        assertThat(result(Fixtures.run("reconstruct", "instrument=coded threads=1", arrays)).real())
                .isEqualTo(
                        result(Fixtures.run("reconstruct", "instrument=coded threads=3", arrays))
                                .real());
    }
}
