package org.phaseless.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.phaseless.Fixtures;
import org.phaseless.detector.AmplitudeLoss;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.option.Schema;

/** The laws that every instrument of the catalog obeys, with real and complex objects. */
class InstrumentTest {
    private static final List<Axis> OBJECT = Axis.ofPicture(7, 10);

    private static List<InstrumentSetup> setups() {
        return List.of(
                new MatrixSetup(null, 501, false),
                new MatrixSetup(null, 43, true),
                new MatrixSetup(Fixtures.gaussian(false, 1, 30, 70), null, false),
                new CodedSetup(null, 3, CodedSetup.ZeroFrequency.CENTRE),
                new CodedSetup(
                        Fixtures.gaussian(false, 1, 2, 7, 10), 1, CodedSetup.ZeroFrequency.CORNER));
    }

    static Stream<Instrument> instruments() {
        return setups().stream()
                .flatMap(setup ->
                        Stream.of(false, true)
                                .map(complex ->
                                        setup.completeAtRandom(
                                                        OBJECT, complex, new SplittableRandom(0))
                                                .setup()
                                                .build(OBJECT, complex)));
    }

    @Test
    void theListCoversTheCatalog() {
        assertThat(setups().stream().map(setup -> Schema.key(setup.getClass())))
                .containsAll(Schema.alternatives(InstrumentSetup.class).keySet());
    }

    @ParameterizedTest
    @MethodSource("instruments")
    void theAdjointIsOne(Instrument instrument) {
        float[][] x = {Fixtures.gaussian(instrument.objectLength(), 1)};
        float[][] v = {Fixtures.gaussian(instrument.fieldLength(), 2)};
        float[] expected = new Sweep(instrument).forward(x[0], new float[v[0].length]);
        for (BatchMap map : List.of(new Sweep(instrument), instrument.newBatchMap())) {
            float[][] u = new float[1][v[0].length];
            float[][] back = new float[1][x[0].length];
            map.forward(x, u);
            map.adjoint(v, back);
            assertThat(Fixtures.relativeError(u[0], expected)).isLessThan(1e-5);
            assertThat(Vectors.dot(x[0], back[0]))
                    .isCloseTo(
                            Vectors.dot(u[0], v[0]),
                            within(1e-5 * Vectors.norm(u[0]) * Vectors.norm(v[0])));
        }
    }

    @ParameterizedTest
    @MethodSource("instruments")
    void theLossHasTheGradientThatItGives(Instrument instrument) {
        Sweep sweep = new Sweep(instrument);
        float[] measured = sweep.amplitudes(Fixtures.gaussian(instrument.objectLength(), 3));
        AmplitudeLoss loss =
                new AmplitudeLoss(
                        measured,
                        Vectors.moduli(
                                Fixtures.gaussian(measured.length, 4), new float[measured.length]));
        float[] x = Fixtures.gaussian(instrument.objectLength(), 5);
        float[] gradient = new float[x.length];
        sweep.gradient(x, loss, gradient);
        double slope = Vectors.normalise(gradient);
        Vectors.add(x, 0.02, gradient);
        double above = sweep.gradient(x, loss, new float[x.length]);
        Vectors.add(x, -0.04, gradient);
        assertThat((above - sweep.gradient(x, loss, new float[x.length])) / 0.04 / slope)
                .isCloseTo(1, within(5e-3));
    }

    @ParameterizedTest
    @MethodSource("instruments")
    void exposureIsTheDiagonal(Instrument instrument) {
        float[] weights =
                Vectors.moduli(
                        Fixtures.gaussian(instrument.measurements(), 6),
                        new float[instrument.measurements()]);
        float[] pixel = new float[instrument.objectLength()];
        pixel[23] = 1;
        float[] power = new Sweep(instrument).amplitudes(pixel);
        Vectors.multiply(power, power);
        assertThat(instrument.exposure(weights)[23] / Vectors.dot(power, weights))
                .isCloseTo(1, within(1e-4));
    }

    @ParameterizedTest
    @CsvSource({"CORNER,12", "CENTRE,47"})
    void aPlaneWaveLandsWhereNumPyPutsIt(CodedSetup.ZeroFrequency zero, int index) {
        float[] ones = new float[70];
        Arrays.fill(ones, 1);
        float[] wave = new float[140];
        for (int i = 0; i < 70; i++) {
            double phase = 2 * Math.PI * (i / 10 / 7.0 + 2 * (i % 10) / 10.0);
            wave[i] = (float) Math.cos(phase);
            wave[70 + i] = (float) Math.sin(phase);
        }
        float[] pattern =
                new Sweep(new CodedSetup(NdArray.of(ones, 1, 7, 10), 1, zero).build(null, true))
                        .amplitudes(wave);
        assertThat(pattern[index]).isCloseTo((float) Math.sqrt(70), within(1e-4f));
    }
}
