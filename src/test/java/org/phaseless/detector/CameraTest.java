package org.phaseless.detector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.phaseless.math.Vectors;

class CameraTest {
    private static final int SIZE = 20_000;

    private static float[] record(Camera camera, float u) {
        float[] field = new float[SIZE];
        Arrays.fill(field, u);
        return camera.record(field, SIZE, new SplittableRandom(1));
    }

    private static double deviation(float[] values) {
        return Math.sqrt(Vectors.dot(values, values) / SIZE - Math.pow(Vectors.mean(values), 2));
    }

    @ParameterizedTest
    @CsvSource({
        "INTENSITY,2.25",
        "AMPLITUDE,1.5",
        "NOISY_FIELD,1.5",
        "TANH,3.3103",
        "SQUARE_SINE,7.4925",
        "NOISY_FIELD_TANH,6.0257"
    })
    void eachResponseHasThePapersValueAndTheGivenNoise(Camera.Curve curve, double expected) {
        float[] values = record(new Camera(curve, 0.1, null), -1.5f);
        assertThat(Vectors.mean(values)).isCloseTo(expected, within(0.003));
        assertThat(deviation(values)).isCloseTo(0.1, within(0.003));
    }

    @Test
    void noiseInsideTheModulusIsNeverNegative() {
        assertThat(Vectors.mean(record(new Camera(Camera.Curve.NOISY_FIELD, 1, null), 0)))
                .isCloseTo(Math.sqrt(2 / Math.PI), within(0.02));
    }

    @Test
    void photonsGiveShotNoiseInTheIntensitysUnits() {
        float[] values = record(new Camera(Camera.Curve.INTENSITY, 0, 25.0), 2);
        assertThat(Vectors.mean(values)).isCloseTo(4, within(0.03));
        assertThat(deviation(values)).isCloseTo(4 / 5.0, within(0.02));
    }
}
