package org.phaseless.detector;

import java.util.random.RandomGenerator;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.PoissonSampler;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.Option;

/** A simulated detector: one of the paper's responses, with Gaussian or Poisson noise. */
public record Camera(
        @Option(
                        help =
                                "What is recorded of the field u, with noise e: intensity u^2+e;"
                                    + " amplitude |u|+e; noisy-field |u+e|; tanh |u|+2tanh|u|+e;"
                                    + " square-sine 2u^2+3sin|u|+e; noisy-field-tanh"
                                    + " |u+e|+5tanh|u|",
                        initial = "intensity")
                Curve response,
        @Option(help = "Standard deviation of the Gaussian noise e", initial = "0", min = 0)
                double noise,
        @Option(
                        help =
                                "Mean photons in a measurement, for Poisson noise. The intensity is"
                                        + " counted, and scaled back to its own units",
                        min = 1e-6,
                        max = 1e9)
                @Nullable Double photons,
        @Option(
                        help = "The power to which the value is then raised",
                        initial = "1",
                        min = 0.05,
                        max = 20,
                        advanced = true)
                double gamma,
        @Option(
                        help = "The share of the values that saturate",
                        initial = "0",
                        min = 0,
                        max = 0.5,
                        advanced = true)
                double saturated,
        @Option(help = "A dark offset, added to every value", initial = "0", advanced = true)
                double offset) {
    /** A linear camera. */
    public Camera(Curve response, double noise, @Nullable Double photons) {
        this(response, noise, photons, 1, 0, 0);
    }

    /** Equations 22 to 25 and 171 of Liu, Wang and Liu (2022), and the plain intensity. */
    public enum Curve {
        INTENSITY,
        AMPLITUDE,
        NOISY_FIELD,
        TANH,
        SQUARE_SINE,
        NOISY_FIELD_TANH
    }

    /** Above this mean, counts are normal to well within float precision. */
    private static final double NORMAL_COUNTS = 1e8;

    /** Records a real or complex field of so many measurements. */
    public float[] record(float[] field, int size, RandomGenerator random) {
        float[] values = Vectors.moduli(field, new float[size]);
        double perIntensity =
                photons == null
                        ? 0
                        : photons * size / Math.max(Vectors.dot(field, field), Double.MIN_NORMAL);
        for (int i = 0; i < size; i++) {
            double t =
                    photons == null || values[i] == 0
                            ? values[i]
                            : Math.sqrt(
                                    count(perIntensity * values[i] * values[i], random)
                                            / perIntensity);
            double e = noise * random.nextGaussian();
            // Noise on a complex field is circular, so only its direction relative to u matters.
            double noisy =
                    field.length == size || noise == 0
                            ? Math.abs(t + e)
                            : Math.hypot(
                                    t + e / Math.sqrt(2),
                                    noise * random.nextGaussian() / Math.sqrt(2));
            values[i] =
                    (float)
                            switch (response) {
                                case INTENSITY -> t * t + e;
                                case AMPLITUDE -> t + e;
                                case NOISY_FIELD -> noisy;
                                case TANH -> t + 2 * Math.tanh(t) + e;
                                case SQUARE_SINE -> 2 * t * t + 3 * Math.sin(t) + e;
                                case NOISY_FIELD_TANH -> noisy + 5 * Math.tanh(t);
                            };
        }
        double top =
                saturated > 0 ? Quantiles.of(values).at(1 - saturated) : Double.POSITIVE_INFINITY;
        for (int i = 0; i < size; i++) {
            double clipped = Math.min(values[i], top);
            values[i] =
                    (float)
                            (offset
                                    + (gamma == 1
                                            ? clipped
                                            : Math.pow(Math.max(0, clipped), gamma)));
        }
        return values;
    }

    private static double count(double mean, RandomGenerator random) {
        if (mean > NORMAL_COUNTS) {
            return random.nextGaussian(mean, Math.sqrt(mean));
        }
        UniformRandomProvider source = random::nextLong;
        return mean > 0 ? PoissonSampler.of(source, mean).sample() : 0;
    }
}
