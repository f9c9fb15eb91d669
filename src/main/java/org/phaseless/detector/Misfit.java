package org.phaseless.detector;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * How a candidate's amplitudes compare with the measurements. The response and the noise are learnt
 * from the used measurements alone, and every measurement is then turned into an amplitude.
 */
public final class Misfit {
    private static final int SAMPLE = 8192;
    private static final int LEARNING_STEPS = 31;
    private static final double FLOOR = 1e-4;

    /** Of the moduli of N(0, 1) draws: the upper quartile, and the range from 10% to 90%. */
    private static final double QUARTILE = 1.15;

    private static final double CENTRAL_RANGE = 1.52;

    private final Measurements measurements;
    private final float[] model;

    /** Times {@link #perGain}, they are at the candidate's scale. */
    private final float[] measured;

    private final float perGain;
    private final Likelihood likelihood;
    private final double gain;
    private final double size;

    /** How far the standardised values typically lie from their median. */
    private final double scatter;

    /** The candidate's amplitudes |A x| are kept, not copied. */
    public Misfit(Measurements measurements, float[] amplitudes) {
        this.measurements = measurements;
        model = amplitudes;
        int[] sample =
                Quantiles.sample(amplitudes.length, SAMPLE, i -> measurements.used()[i] != 0);
        float[] t = Vectors.select(amplitudes, sample);
        likelihood = new Likelihood(measurements.select(sample));
        float[] pull = new float[t.length];
        for (int step = 0;
                step < LEARNING_STEPS && !(measurements.knownResponse() && likelihood.isExact());
                step++) {
            likelihood.learn(t, FLOOR, pull);
        }
        gain = measurements.knownResponse() ? likelihood.gain() : 1;
        size = Quantiles.of(t).spread() / CENTRAL_RANGE;
        float[] standard = likelihood.standardise(Vectors.select(measurements.values(), sample));
        Vectors.moduli(standard, standard);
        // The mean serves where most values are equal, as in counts of very few photons.
        scatter = Math.max(upperQuartile(standard), Vectors.mean(standard));
        measured = measurements.knownResponse() ? measurements.values() : invert();
        perGain = gain > 0 ? (float) (1 / gain) : 0;
    }

    /** One Newton step from the model's amplitude, and a short one where the curve is flat. */
    private float[] invert() {
        float[] amplitudes = likelihood.standardise(measurements.values());
        float[] predicted = new float[model.length];
        float[] slopes = new float[model.length];
        likelihood.curve().evaluate(model, predicted, slopes);
        float least =
                (float)
                        (0.5 * Vectors.mean(Vectors.moduli(slopes, new float[model.length]))
                                + 1e-6);
        float unit = likelihood.curve().unit();
        for (int i = 0; i < model.length; i++) {
            float slope = Math.copySign(Math.max(Math.abs(slopes[i]), least), slopes[i]);
            amplitudes[i] = model[i] + unit * (amplitudes[i] - predicted[i]) / slope;
        }
        return amplitudes;
    }

    /** For a known response, the factor that gives the candidate its true scale; otherwise 1. */
    public double gain() {
        return gain;
    }

    /**
     * Writes the model's amplitudes less the measured ones, at the candidate's true scale, where
     * used.
     */
    public void differences(float[] differences) {
        for (int i = 0; i < differences.length; i++) {
            if (measurements.used()[i] != 0) {
                differences[i] = (float) (gain * (model[i] - perGain * measured[i]));
            }
        }
    }

    /** Returns sqrt(sum (model - amplitude)^2 / sum amplitude^2) over the marked measurements. */
    public double residual(float[] marked) {
        double misfit = Parallel.sum(model.length, (from, to) -> squares(marked, 1, from, to));
        double power = Parallel.sum(model.length, (from, to) -> squares(marked, 0, from, to));
        return Math.min(Math.sqrt(misfit / (power + Double.MIN_NORMAL)), Float.MAX_VALUE);
    }

    /** The sum of squares of the marked amplitudes, each less a share of the model's. */
    private double squares(float[] marked, float share, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            if (marked[i] != 0) {
                double difference =
                        marked[i] * (Math.max(perGain * measured[i], 0) - share * model[i]);
                sum += difference * difference;
            }
        }
        return sum;
    }

    /**
     * The typical miss of the marked measurements, relative to how much the amplitudes vary. Unlike
     * the residual it ignores outliers, and gives no credit for a large common mean. On held-out
     * measurements of a random instrument it estimates sqrt(relative error^2 + noise^2).
     */
    public double miss(float[] marked) {
        int[] sample = Quantiles.sample(model.length, SAMPLE, i -> marked[i] != 0);
        float[] misses = Vectors.select(model, sample);
        Vectors.add(misses, -perGain, Vectors.select(measured, sample));
        double miss = upperQuartile(misses) / QUARTILE / size;
        return Double.isFinite(miss) ? Math.max(miss, unexplained(sample)) : Float.MAX_VALUE;
    }

    /**
     * A lower bound on the miss, from the values as recorded: inverting a steep curve makes any
     * miss look small. It grows without limit as the curve predicts no better than the median does.
     */
    private double unexplained(int[] sample) {
        if (measurements.knownResponse()) {
            return 0;
        }
        float[] misses = new float[sample.length];
        likelihood
                .curve()
                .evaluate(Vectors.select(model, sample), misses, new float[sample.length]);
        Vectors.add(
                misses, -1, likelihood.standardise(Vectors.select(measurements.values(), sample)));
        double ratio = Math.min(0.99, upperQuartile(misses) / (scatter + 1e-30));
        return 0.35 * ratio / Math.sqrt(1 - ratio * ratio);
    }

    private static double upperQuartile(float[] values) {
        return Quantiles.of(Vectors.moduli(values, values)).at(0.75);
    }

    /**
     * The loss for the next round of fitting: these amplitudes, with little weight where the
     * measurement is an outlier, or where a learnt curve is too flat to tell much.
     */
    public AmplitudeLoss nextLoss() {
        float[] weights = new float[model.length];
        if (measurements.knownResponse()) {
            Arrays.fill(weights, 1);
        } else {
            likelihood.curve().evaluate(model, new float[model.length], weights);
            for (int i = 0; i < weights.length; i++) {
                weights[i] *= weights[i] / likelihood.variance(model[i]);
            }
        }
        float typical = (float) Quantiles.of(weights, measurements.used()).at(0.5) + 1e-30f;
        float tolerance = (float) (4 * size * Math.max(FLOOR, miss(measurements.used())));
        for (int i = 0; i < weights.length; i++) {
            float excess = Math.min(1e3f, Math.abs(model[i] - perGain * measured[i]) / tolerance);
            weights[i] =
                    measurements.used()[i]
                            * Math.min(1, weights[i] / typical)
                            / (1 + excess * excess * excess * excess);
        }
        float[] amplitudes = measured.clone();
        Vectors.scale(amplitudes, perGain);
        return new AmplitudeLoss(amplitudes, weights);
    }

    /** The response, against intensities that are scaled by the gain. */
    public ResponsePlot plot() {
        int[] sample =
                Quantiles.sample(
                        model.length, ResponsePlot.POINTS, i -> measurements.used()[i] != 0);
        float[] t = Vectors.select(model, sample);
        DoubleUnaryOperator curve =
                amplitude -> {
                    float[] value = new float[1];
                    likelihood
                            .curve()
                            .evaluate(new float[] {(float) amplitude}, value, new float[1]);
                    return likelihood.asRecorded(value[0]);
                };
        Quantiles range = Quantiles.of(t);
        double low = range.at(0.05), high = range.at(0.9), middle = (low + high) / 2;
        // How far the curve has risen halfway: a half for an amplitude, and less for an intensity.
        double rise =
                (curve.applyAsDouble(middle) - curve.applyAsDouble(low))
                        / (curve.applyAsDouble(high) - curve.applyAsDouble(low));
        CameraCurve.Kind kind =
                Math.abs(rise - 0.5) < 0.02
                        ? CameraCurve.Kind.AMPLITUDE
                        : Math.abs(rise - (middle * middle - low * low) / (high * high - low * low))
                                        < 0.02
                                ? CameraCurve.Kind.INTENSITY
                                : CameraCurve.Kind.LEARNT;
        return ResponsePlot.of(
                kind,
                Vectors.of(t.length, i -> gain * gain * t[i] * t[i]),
                Vectors.select(measurements.values(), sample),
                intensity -> curve.applyAsDouble(Math.sqrt(intensity) / gain));
    }
}
