package org.phaseless.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.phaseless.Fixtures;
import org.phaseless.detector.AmplitudeLoss;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.option.Schema;

/** The laws that every instrument of the catalog obeys, with real and complex objects. */
class InstrumentTest {
    private static final List<Axis> OBJECT = Axis.ofPicture(18, 24);
    private static final List<String> SETUPS =
            List.of(
                    "matrix rows=501",
                    "matrix rows=43 complex-matrix=true",
                    "coded patterns=3",
                    "coded patterns=2 zero-frequency=corner",
                    "focus wavelength=500nm pixel-size=0.3um na=0.6 distances=1um,-3um,7um",
                    "focus wavelength=500nm pixel-size=0.3um distances=1um,-3um condenser-na=0.2",
                    "fpm wavelength=500nm pixel-size=1.5um na=0.12 led-grid=3x3 led-pitch=4mm"
                            + " led-distance=60mm defocus=9um",
                    "ptycho probe-size=12",
                    "ptycho probe-size=12 wavelength=500nm pixel-size=1um detector-distance=20um"
                            + " focus-distance=1mm",
                    "fourier",
                    "fourier zero-frequency=corner oversampling=1.5");

    static Stream<Instrument> instruments() {
        return SETUPS.stream()
                .filter(setup -> !setup.contains("condenser"))
                .flatMap(setup ->
                        Stream.of(
                                Fixtures.instrument(setup, OBJECT, false),
                                Fixtures.instrument(setup, OBJECT, true)));
    }

    static Stream<Optics> optics() {
        return SETUPS.stream()
                .map(setup -> Fixtures.instrument(setup, OBJECT, true))
                .map(instrument ->
                        instrument instanceof OpticalInstrument optical
                                ? optical.microscope().nominal()
                                : WholeInstrument.of(instrument));
    }

    @Test
    void theListCoversTheCatalog() {
        assertThat(SETUPS.stream().map(setup -> setup.split(" ")[0]))
                .containsAll(Schema.alternatives(InstrumentSetup.class).keySet());
    }

    @ParameterizedTest
    @MethodSource("instruments")
    void theAdjointIsOne(Instrument instrument) {
        float[][] x = {Fixtures.gaussian(instrument.objectLength(), 1)};
        float[][] v = {Fixtures.gaussian(instrument.fieldLength(), 2)};
        float[] expected = instrument.field(x[0]);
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

    /**
     * Moves the values so far that the loss changes by a small share, and compares that change with
     * the gradient.
     */
    private static void assertGradient(float[] values, float[] gradient, DoubleSupplier loss) {
        float[] direction = gradient.clone();
        double slope = Vectors.normalise(direction);
        double step = Math.min(0.02, 2e-3 * loss.getAsDouble() / slope);
        float[] before = values.clone();
        Vectors.add(values, step, direction);
        double above = loss.getAsDouble();
        Vectors.add(values, -2 * step, direction);
        assertThat((above - loss.getAsDouble()) / (2 * step * slope)).isCloseTo(1, within(0.03));
        Vectors.copy(before, values);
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
        assertGradient(x, gradient, () -> sweep.gradient(x, loss, new float[x.length]));
    }

    @ParameterizedTest
    @MethodSource("optics")
    void geometryAndCameraHaveTheGradientsThatTheyGive(Optics optics) {
        Plane x = Plane.of(optics.grid(), Fixtures.gaussian(2 * optics.grid().size(), 1));
        float[][] recorded =
                optics.intensities(
                                Plane.of(
                                                optics.grid(),
                                                Fixtures.gaussian(2 * optics.grid().size(), 2))
                                        .add(1, x))
                        .toArray(float[][]::new);
        float[][] weights =
                Stream.generate(() ->
                                Vectors.of(
                                        optics.frame().size(),
                                        i -> i % 9 == 0 ? -1 : i % 7 == 0 ? 0 : 1))
                        .limit(recorded.length)
                        .toArray(float[][]::new);
        Frames frames = new Frames(optics.frame(), recorded, weights);
        int[] all = IntStream.range(0, optics.frames()).toArray();
        for (CameraCurve curve :
                List.of(
                        new CameraCurve(CameraCurve.Kind.INTENSITY, 1, 0, 0.1),
                        new CameraCurve(CameraCurve.Kind.LEARNT, 0.7, 0.05, 0.1))) {
            CameraLoss camera = new CameraLoss(frames, 1, curve);
            List<Parameter> free = new ArrayList<>(optics.geometry());
            free.addAll(
                    curve.bend() == 0
                            ? List.of(camera.brightness(), camera.floor())
                            : List.of(camera.brightness(), camera.floor(), camera.shape()));
            free.forEach(parameter -> parameter.setFree(true));
            Plane gradient = new Plane(optics.grid());
            optics.sweep(x, all, camera, gradient);
            camera.collect(all);
            DoubleSupplier loss = () -> optics.sweep(x, all, camera, null);
            assertGradient(x.re(), gradient.re(), loss);
            assertGradient(x.im(), gradient.im(), loss);
            free.forEach(
                    parameter -> assertGradient(parameter.values(), parameter.gradient(), loss));
        }
    }

    @ParameterizedTest
    @MethodSource("instruments")
    void exposureIsTheDiagonal(Instrument instrument) {
        float[] weights =
                Vectors.moduli(
                        Fixtures.gaussian(instrument.measurements(), 6),
                        new float[instrument.measurements()]);
        float[] pixel = new float[instrument.objectLength()];
        pixel[228] = 1;
        float[] power = new Sweep(instrument).amplitudes(pixel);
        Vectors.multiply(power, power);
        assertThat(instrument.exposure(weights)[228] / Vectors.dot(power, weights))
                .isCloseTo(1, within(instrument instanceof OpticalInstrument ? 0.6 : 1e-4));
    }

    @ParameterizedTest
    @CsvSource({"CORNER,12", "CENTRE,47"})
    void aPlaneWaveLandsWhereNumPyPutsIt(ZeroFrequency zero, int index) {
        float[] wave =
                new Plane(new Grid(7, 10))
                        .fill(1)
                        .tilt(2 * Math.PI / 7, 4 * Math.PI / 10)
                        .vector(true);
        for (Instrument instrument :
                List.of(
                        new CodedSetup(NdArray.of(Vectors.filled(70, 1), 1, 7, 10), 1, zero)
                                .build(Scene.of(null, true)),
                        new FourierSetup(null, null, zero, 1)
                                .build(Scene.of(Axis.ofPicture(7, 10), true)))) {
            assertThat(new Sweep(instrument).amplitudes(wave)[index])
                    .isCloseTo((float) Math.sqrt(70), within(1e-4f));
        }
    }

    @Test
    void aTiltedWaveGainsThePhaseOfTheAngularSpectrum() {
        Plane wave = new Plane(Grid.of(OBJECT)).fill(1).tilt(0, 2 * Math.PI * 3 / 24);
        float[] u =
                Fixtures.instrument(
                                "focus wavelength=500nm pixel-size=0.3um medium-index=1.3"
                                        + " distances=2um",
                                OBJECT,
                                true)
                        .field(wave.vector(true));
        double frequency = 3 / (24 * 0.3);
        assertThat(wave.angleTo(Plane.of(wave.grid(), u)))
                .isCloseTo(
                        2 * Math.PI * 2 * (Math.sqrt(2.6 * 2.6 - frequency * frequency) - 2.6),
                        within(1e-4));
    }

    @Test
    void anLedLetsTheWaveOfItsOwnApertureThrough() {
        // The second LED of the spiral lies at +x, where 4 cycles in the field of 18um have the
        // aperture 0.111.
        Instrument instrument =
                Fixtures.instrument(
                        "fpm wavelength=500nm pixel-size=1.5um na=0.06 led-grid=3x3"
                            + " led-order=spiral led-pitch=6.708mm led-distance=60mm upsampling=2",
                        OBJECT,
                        true);
        float[] amplitudes =
                new Sweep(instrument)
                        .amplitudes(
                                new Plane(Grid.of(OBJECT))
                                        .fill(1)
                                        .tilt(0, 2 * Math.PI * 4 / 24)
                                        .vector(true));
        assertThat(IntStream.range(0, 9).map(j -> Math.round(amplitudes[j * 9 * 12])))
                .containsExactly(0, 1, 0, 0, 0, 0, 0, 0, 0);
    }
}
