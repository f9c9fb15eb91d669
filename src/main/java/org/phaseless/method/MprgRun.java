package org.phaseless.method;

import java.util.Comparator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Instrument;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Generator;

/** One restart of {@link Mprg} on one image: its iterate, and the paper's equations 10 to 15. */
final class MprgRun {
    /**
     * What an image's restarts share.
     *
     * @param power the mean |a_ij|^2, which is 1 in the paper
     * @param start the column of A* Y A that has the largest diagonal entry, at unit norm
     */
    record Data(float[] y, float[] used, double count, double mean, double power, float[] start) {
        static Data of(Instrument instrument, Measurements image) {
            float[] y = image.values().clone();
            // Every step ends in a normalisation, so the scale of y only matters to rounding.
            Vectors.scale(y, 1 / Quantiles.of(y, image.used()).spread());
            double count = image.usedCount();
            double power = Vectors.mean(instrument.exposure(image.used())) / count;
            float[] diagonal = instrument.exposure(y);
            float[][] start = new float[1][diagonal.length];
            start[0][
                            IntStream.range(0, diagonal.length)
                                    .boxed()
                                    .max(Comparator.comparingDouble(j -> diagonal[j]))
                                    .orElseThrow()] =
                    (float) (1 / power);
            new FieldBatch(instrument, 1)
                    .derivative(start, (_, _, pull) -> Vectors.copy(y, pull), start);
            Vectors.normalise(start[0]);
            return new Data(
                    y, image.used(), count, Vectors.dot(y, image.used()) / count, power, start[0]);
        }
    }

    private final Data data;
    private final RandomGenerator random;
    private final float[] x;
    private double correlation;

    MprgRun(Data data, RandomGenerator random) {
        this.data = data;
        this.random = random;
        x = data.start.clone();
    }

    float[] x() {
        return x;
    }

    float[] freshLatent(Generator generator) {
        return generator.drawLatents(1, random)[0];
    }

    /**
     * Writes the weights W of the step's term A* W A x. For a power step (10) they are y / m. For a
     * refinement (13 to 15) they are (y - mean y - nu) / (m nu), with nu = mean((y - mean y) u^2).
     */
    void weigh(boolean powerStep, float[] amplitudes, float[] weights) {
        double nu = 0;
        for (int i = 0; i < weights.length; i++) {
            nu +=
                    data.used[i]
                            * (data.y[i] - data.mean)
                            * amplitudes[i]
                            * amplitudes[i]
                            / (data.count * data.power);
        }
        double shift = powerStep ? 0 : data.mean + nu;
        double factor =
                1
                        / (data.count
                                * data.power
                                * (powerStep
                                        ? 1
                                        : Math.copySign(Math.max(Math.abs(nu), 1e-9), nu)));
        for (int i = 0; i < weights.length; i++) {
            weights[i] = (float) (data.used[i] * (data.y[i] - shift) * factor);
        }
    }

    /** Turns that term into the unit vector to project: it lacks -mean(y) x, or x. */
    void completeStep(boolean powerStep, float[] term) {
        Vectors.add(term, powerStep ? -data.mean : 1, x);
        Vectors.normalise(term);
    }

    /**
     * Notes Pearson's correlation of the final amplitudes with y, up to a factor common to the
     * image.
     */
    void score(float[] amplitudes) {
        double mean = Vectors.dot(amplitudes, data.used) / data.count;
        double product = 0;
        double square = Double.MIN_NORMAL;
        for (int i = 0; i < amplitudes.length; i++) {
            product += data.used[i] * (amplitudes[i] - mean) * (data.y[i] - data.mean);
            square += data.used[i] * (amplitudes[i] - mean) * (amplitudes[i] - mean);
        }
        correlation = product / Math.sqrt(square);
    }

    double correlation() {
        return correlation;
    }
}
