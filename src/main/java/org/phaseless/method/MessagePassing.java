package org.phaseless.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.network.Activation;
import org.phaseless.network.DenseWeights;

/**
 * Multi-layer approximate message passing (Manoel and others, 2017) through a generator's layers
 * and the instrument. Each stage z = W x + c has a mean and a variance for x, a prediction N(omega,
 * V) of z, and a message exp(B x - A x^2 / 2) back to x. Variances are averaged over a layer.
 */
final class MessagePassing {
    /** The measurements' noise that is assumed, relative to their mean square. */
    private static final double NOISE = 1e-4;

    private static final class Stage {
        private final float[] mean;
        private final float[] score;
        private final float[] pull;
        private float[] omega;
        private double variance = 1;
        private double spread = 1;
        private double precision = 1e-6;

        Stage(int inputs, int outputs) {
            mean = new float[inputs];
            pull = new float[inputs];
            score = new float[outputs];
            omega = new float[outputs];
        }
    }

    /** The posterior means and variances of an activation's input z and output x. */
    private record Moments(double z, double zVariance, double x, double xVariance) {}

    private final List<DenseWeights> layers;
    private final Activation ending;
    private final Quadratics system;
    private final double norm;
    private final double damping;
    private final List<Stage> stages = new ArrayList<>();
    private int steps;

    /** The norm is that of the generator's images, to which the amplitudes are scaled. */
    MessagePassing(
            List<DenseWeights> layers,
            Activation ending,
            Quadratics system,
            double norm,
            double damping,
            RandomGenerator random) {
        this.layers = layers;
        this.ending = ending;
        this.system = system;
        this.norm = norm;
        this.damping = damping;
        layers.forEach(layer -> stages.add(new Stage(layer.inputs(), layer.bias().length)));
        stages.add(new Stage(layers.getLast().bias().length, system.measured().length));
        Vectors.add(
                stages.getFirst().pull,
                0.5,
                Noise.gaussian(new float[layers.getFirst().inputs()], random));
    }

    float[] image() {
        return stages.getLast().mean;
    }

    void step() {
        double keep = steps++ == 0 ? 0 : damping;
        for (int l = 0; l < stages.size(); l++) {
            forward(l, keep);
        }
        for (int l = layers.size(); l >= 0; l--) {
            backward(l, keep);
        }
    }

    private double power(int l) {
        return l < layers.size() ? layers.get(l).meanSquare() : 1;
    }

    private void forward(int l, double keep) {
        Stage stage = stages.get(l);
        Moments[] posterior =
                l == 0
                        ? IntStream.range(0, stage.mean.length)
                                .mapToObj(i ->
                                        new Moments(
                                                0,
                                                0,
                                                stage.pull[i] / (1 + stage.precision),
                                                1 / (1 + stage.precision)))
                                .toArray(Moments[]::new)
                        : posterior(l - 1);
        Vectors.combine(
                stage.mean, keep, 1 - keep, Vectors.of(posterior.length, i -> posterior[i].x));
        stage.variance =
                keep * stage.variance
                        + (1 - keep)
                                * Arrays.stream(posterior)
                                        .mapToDouble(Moments::xVariance)
                                        .average()
                                        .orElseThrow();
        stage.spread = power(l) * stage.mean.length * stage.variance + 1e-12;
        stage.omega =
                l < layers.size() ? layers.get(l).apply(stage.mean) : system.fields(stage.mean);
        // Onsager's term takes out what this stage has itself sent back.
        Vectors.add(stage.omega, -stage.spread, stage.score);
    }

    private void backward(int l, double keep) {
        Stage stage = stages.get(l);
        boolean last = l == layers.size();
        double v = stage.spread + (last ? NOISE * norm * norm : 0);
        Moments[] posterior =
                last
                        ? IntStream.range(0, stage.omega.length)
                                .mapToObj(i -> measured(i, stage.omega[i], v))
                                .toArray(Moments[]::new)
                        : posterior(l);
        Vectors.combine(
                stage.score,
                keep,
                1 - keep,
                Vectors.of(posterior.length, i -> (posterior[i].z - stage.omega[i]) / v));
        double information =
                Arrays.stream(posterior)
                        .mapToDouble(moments -> (v - moments.zVariance) / (v * v))
                        .sum();
        stage.precision =
                keep * stage.precision
                        + (1 - keep)
                                * power(l)
                                * Math.max(
                                        information, 0.05 * Vectors.dot(stage.score, stage.score));
        Vectors.copy(
                last ? system.back(stage.score.clone()) : layers.get(l).transposed(stage.score),
                stage.pull);
        Vectors.combine(
                stage.pull,
                last ? Vectors.dot(system.used(), system.used()) : 1,
                stage.precision,
                stage.mean);
    }

    /** The field is plus or minus the measured amplitude. */
    private Moments measured(int index, double omega, double v) {
        double y = norm * system.measured()[index];
        double sign = Math.tanh(y * omega / v);
        return system.used()[index] == 0
                ? new Moments(omega, v, 0, 0)
                : new Moments(y * sign, y * y * (1 - sign * sign), 0, 0);
    }

    /**
     * Across the activation after a layer. A last one that is no ReLU is taken as straight about
     * omega.
     */
    private Moments[] posterior(int l) {
        Stage below = stages.get(l);
        Stage above = stages.get(l + 1);
        float[] values = new float[below.omega.length];
        float[] slopes = new float[values.length];
        ending.apply(below.omega, values);
        ending.pullBack(below.omega, values, Vectors.filled(values.length, 1), slopes);
        return IntStream.range(0, values.length)
                .mapToObj(i -> {
                    if (layers.get(l).rectified()) {
                        return rectified(
                                below.omega[i], below.spread, above.precision, above.pull[i]);
                    }
                    double variance =
                            1 / (1 / below.spread + above.precision * slopes[i] * slopes[i]);
                    double shift =
                            variance * slopes[i] * (above.pull[i] - above.precision * values[i]);
                    return new Moments(
                            below.omega[i] + shift,
                            variance,
                            values[i] + slopes[i] * shift,
                            slopes[i] * slopes[i] * variance);
                })
                .toArray(Moments[]::new);
    }

    /**
     * A mixture of two truncated Gaussians: z below zero, where x = 0, and z above it, where x = z.
     */
    private static Moments rectified(double omega, double v, double a, double b) {
        double w = 1 / (1 / v + a);
        double centre = w * (omega / v + b);
        double off = omega / Math.sqrt(v);
        double on = -centre / Math.sqrt(w);
        double offRatio = logMills(off);
        double onRatio = logMills(on);
        double share = 1 / (1 + Math.exp(offRatio - onRatio + Math.log(v / w) / 2));
        double offMean = omega - Math.sqrt(v) * Math.exp(-offRatio);
        double onMean = centre + Math.sqrt(w) * Math.exp(-onRatio);
        double onSquare = w + centre * onMean;
        double z = share * onMean + (1 - share) * offMean;
        return new Moments(
                z,
                Math.max(0, share * onSquare + (1 - share) * (v + omega * offMean) - z * z),
                share * onMean,
                Math.max(0, share * (onSquare - share * onMean * onMean)));
    }

    /** The logarithm of Mills's ratio: the Gaussian's tail above t over its density there. */
    private static double logMills(double t) {
        if (t < 0) {
            return t * t / 2
                    + Math.log(Math.sqrt(2 * Math.PI) - Math.exp(logMills(-t) - t * t / 2));
        }
        double sum = 0;
        for (int k = 24; k > 0; k--) {
            // Laplace's continued fraction far out, and the power series near zero.
            sum = t > 3 ? k / (t + sum) : t * t / (2 * k + 1) * (1 + sum);
        }
        return t > 3
                ? -Math.log(t + sum)
                : Math.log(Math.sqrt(Math.PI / 2) * Math.exp(t * t / 2) - t * (1 + sum));
    }
}
