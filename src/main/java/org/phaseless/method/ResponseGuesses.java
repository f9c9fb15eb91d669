package org.phaseless.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Response;
import org.phaseless.math.Quantiles;

/** First guesses at the amplitudes behind values of an unknown response, the likeliest first. */
final class ResponseGuesses {
    private static final double[] LEVELS = {0.1, 0.3, 0.5, 0.7, 0.9};

    private ResponseGuesses() {}

    /**
     * Intensity or amplitude leads if it makes the values look like a random object's amplitudes.
     * Ranks serve any rising or falling response, but only to a few per cent.
     */
    static List<Supplier<float[]>> of(Measurements measurements, Quantiles reference) {
        float[] values = measurements.values();
        if (measurements.knownResponse()) {
            return List.of(() -> values);
        }
        Quantiles own = Quantiles.of(values, measurements.used());
        double asIntensity = mismatch(level -> Math.sqrt(Math.max(0, own.at(level))), reference);
        double asAmplitude = mismatch(own::at, reference);
        Supplier<float[]> intensity = () -> Response.INTENSITY.amplitudes(values);
        Supplier<float[]> amplitude = () -> values;
        List<Supplier<float[]>> plain =
                own.at(0.5) <= 0
                        ? List.of()
                        : asIntensity < asAmplitude
                                ? List.of(intensity, amplitude)
                                : List.of(amplitude, intensity);
        // Amplitudes have their long tail at the top, and a falling response puts it at the bottom.
        boolean rising = own.at(0.97) - own.at(0.5) > 0.7 * (own.at(0.5) - own.at(0.03));
        List<Supplier<float[]>> guesses = new ArrayList<>(plain);
        boolean plausible =
                Math.min(asIntensity, asAmplitude) < 0.03 + 1 / Math.sqrt(measurements.usedCount());
        guesses.add(
                plausible && !plain.isEmpty() ? 1 : 0,
                () -> measurements.ranked(reference, rising));
        guesses.add(() -> measurements.ranked(reference, !rising));
        return List.copyOf(guesses);
    }

    /** The largest difference between two sets of quantiles, each relative to its mean. */
    private static double mismatch(DoubleUnaryOperator quantile, Quantiles reference) {
        double own = Arrays.stream(LEVELS).map(quantile).average().orElseThrow();
        double other = Arrays.stream(LEVELS).map(reference::at).average().orElseThrow();
        return Arrays.stream(LEVELS)
                .map(level ->
                        Math.abs(quantile.applyAsDouble(level) / own - reference.at(level) / other))
                .average()
                .orElseThrow();
    }
}
