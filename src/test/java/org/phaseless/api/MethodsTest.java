package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.Monitor;
import org.phaseless.Specimens;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.math.Vectors;
import org.phaseless.method.Method;
import org.phaseless.network.EngineChoice;
import org.phaseless.option.Schema;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;
import org.phaseless.study.Reproduction;
import org.phaseless.train.RandomNetwork;

/**
 * The published methods: what each recovers, and that each runs on every instrument or says why
 * not.
 */
class MethodsTest {
    private static final List<String> INSTRUMENTS =
            List.of(
                    "instrument=matrix",
                    "instrument=coded",
                    Specimens.FOCUS,
                    Specimens.FPM.replace("upsampling=3", "upsampling=4"),
                    "instrument=ptycho",
                    "instrument=fourier");

    @TempDir Path folder;

    private static double error(NdArray truth, String simulation, String options) {
        return Fixtures.errors(
                Fixtures.run(
                                "reconstruct",
                                "instrument=matrix " + options,
                                Fixtures.simulate(truth, "instrument=matrix " + simulation))
                        .images()
                        .get("result"),
                truth,
                1)[0];
    }

    @ParameterizedTest
    @CsvSource({
        "wf,10,false",
        "wf start=random,10,false",
        "wf,10,true",
        "twf,7,false",
        "twf,8,true",
        "taf,5,false",
        "taf,7,true",
        "raf,5,false",
        "raf,7,true",
        "gs,7,false",
        "gs,7,true",
        "fienup,6,false",
        "fienup,7,true",
        "trust-region,10,false",
        "trust-region,10,true",
        "perturbed-gd,10,false",
        "perturbed-agd,10,false",
        "auto start=truncated,7,true"
    })
    void aFlowRecoversAGaussianObject(String method, int ratio, boolean complex) {
        assertThat(
                        error(
                                Fixtures.gaussian(complex, 1, 64),
                                "rows=" + 64 * ratio,
                                "response=intensity method=" + method))
                .isLessThan(2e-4);
    }

    @ParameterizedTest
    @CsvSource({"mprg-fixed,0.45", "step2,0.45", "appgd,0.35", "ppower,0.85", "prgan,0.45"})
    void aGeneratorsMethodFindsADigit(String method, double most) {
        assertThat(digitError(1, "method=" + method)).isLessThan(most);
    }

    @Test
    void mprgTurnsAFallingResponse() {
        assertThat(digitError(-1, "method=mprg")).isLessThan(0.45);
    }

    private static double digitError(int sign, String options) {
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        Fixtures.digits(4),
                        "instrument=matrix rows=400 response=amplitude unit-norm=true");
        Vectors.scale(arrays.get("input").real(), sign);
        return Arrays.stream(
                        Fixtures.errors(
                                Fixtures.run(
                                                "reconstruct",
                                                "instrument=matrix prior=digits restarts=2 "
                                                        + options,
                                                arrays)
                                        .images()
                                        .get("result"),
                                Fixtures.digits(4),
                                4))
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"method=mprs,0.5", "prior=sparse,0.05"})
    void aSparseObjectNeedsFewMeasurements(String options, double most) {
        assertThat(
                        error(
                                NdArray.of(
                                        Vectors.of(400, i -> i % 100 == 7 ? 1 - i / 150.0 : 0),
                                        400),
                                "rows=380 response=amplitude unit-norm=true",
                                options))
                .isLessThan(most);
    }

    @Test
    void messagePassingSolvesARandomGenerator() throws IOException {
        RandomNetwork.write(folder, List.of(8, 100, 256), 1);
        try (Generator generator = Generator.open(folder.toString(), EngineChoice.JAVA, 1)) {
            NdArray truth =
                    NdArray.of(
                            new UnitImages(generator, 1)
                                    .of(generator.drawLatents(1, new SplittableRandom(3)))[0],
                            16,
                            16);
            assertThat(
                            error(
                                    truth,
                                    "rows=150 response=amplitude",
                                    "method=amp restarts=3 prior=" + folder))
                    .isLessThan(0.1);
        }
    }

    @ParameterizedTest
    @CsvSource({"auto,true", "wf,false"})
    void twoModesAreRecoveredUpToTheirMixing(String method, boolean complex) {
        NdArray truth = Fixtures.gaussian(complex, 1, 2, 5, 6);
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        "instrument=matrix response=intensity rank=2 method=" + method,
                        Fixtures.simulate(truth, "instrument=matrix rank=2 rows=700"));
        assertThat(outcome.images().get("result").shape()).containsExactly(2, 5, 6);
        String other = "instrument=matrix rank=2 rows=50 seed=9";
        assertThat(
                        Fixtures.relativeError(
                                Fixtures.simulate(outcome.images().get("result"), other)
                                        .get("input")
                                        .real(),
                                Fixtures.simulate(truth, other).get("input").real()))
                .isLessThan(2e-3);
        assertThat(outcome.report().worst().verdict()).isEqualTo(Verdict.GOOD);
    }

    @Test
    void aFileCanBeTheStart() {
        NdArray truth = Fixtures.gaussian(false, 1, 64);
        Fixtures.write(
                NdArray.of(Vectors.of(64, i -> truth.real()[i] + 0.1 * Math.sin(i)), 64),
                folder.resolve("near.npy"));
        assertThat(
                        error(
                                truth,
                                "rows=170",
                                "response=intensity method=gs start=" + folder.resolve("near.npy")))
                .isLessThan(1e-3);
    }

    @Test
    void aRunThatDivergesFails() {
        Outcome outcome =
                Fixtures.run(
                        "reconstruct",
                        "instrument=matrix method=wf step-size=50",
                        Fixtures.simulate(Fixtures.gaussian(false, 1, 32), "instrument=matrix"));
        assertThat(outcome.report().worst().verdict()).isEqualTo(Verdict.FAILED);
        assertThat(Vectors.isFinite(outcome.images().get("result").real())).isTrue();
    }

    static Stream<String> methods() {
        return Schema.alternatives(Method.class).keySet().stream();
    }

    @ParameterizedTest
    @MethodSource("methods")
    void everyPairRunsOrIsRefusedBeforeAnyWork(String method) {
        assertThat(INSTRUMENTS).hasSameSizeAs(Schema.alternatives(InstrumentSetup.class).keySet());
        int ran = 0;
        for (String instrument : INSTRUMENTS) {
            Map<String, NdArray> arrays =
                    Fixtures.simulate(
                            Fixtures.digits(1),
                            instrument
                                    + (instrument.endsWith("matrix")
                                            ? " rows=100"
                                            : instrument.endsWith("ptycho")
                                                    ? " probe-size=20"
                                                    : ""));
            for (String prior : List.of("none", "digits")) {
                AtomicBoolean started = new AtomicBoolean();
                try {
                    Outcome outcome =
                            Fixtures.run(
                                    "reconstruct",
                                    instrument
                                            + " iterations=2 skip-check=true method="
                                            + method
                                            + " prior="
                                            + prior
                                            + (method.equals("mprs") ? "" : " restarts=1"),
                                    arrays,
                                    (_, _) -> started.set(true));
                    NdArray result = outcome.images().get("result");
                    assertThat(Vectors.isFinite(result.vector(0, result.real().length))).isTrue();
                    assertThat(outcome.report().toJson()).doesNotContain("NaN");
                    ran++;
                } catch (BadInputException e) {
                    assertThat(e).hasMessageContaining("The method '" + method + "'");
                    assertThat(started).isFalse();
                }
            }
        }
        assertThat(ran).isPositive();
    }

    @Test
    void aReproductionComputesItsVerdicts() {
        assertThat(new Reproduction("stages", true, null, folder, false).run(folder, Monitor.NONE))
                .anyMatch(line -> line.startsWith("holds: Stage 2 converges linearly"));
        assertThat(folder.toFile().list()).contains("index.md", "stages.csv", "stages.png");
    }
}
