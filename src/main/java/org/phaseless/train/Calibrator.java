package org.phaseless.train;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Deviation;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/**
 * Measures how images that training never saw deviate from a decoder's range. Each is projected
 * onto the range; the {@link Deviation} is then the most likely one for its pixels, censored at 0
 * and 1.
 */
final class Calibrator {
    private static final int IMAGES = 400;
    private static final int STARTS = 3;
    private static final double[] FLOORS = {-6, -8, -10, -13, -16, -30};

    /** A logistic distribution of scale s is closest to a normal one of this many s. */
    private static final double NORMAL_PER_LOGISTIC = 1.7;

    /**
     * A projection absorbs the smooth part of an image's deviation, and leaves one that is smaller
     * and finer than a sampler needs. The factor is from reconstructions of digits.
     */
    private static final double UNFITTED = 1.4;

    /** The deviation, and the mean distance from a unit image to the range. */
    record Result(Deviation deviation, double error) {}

    private record Projection(float[] image, float[] logits, double error) {}

    /** The offset, gain and log scale at one floor, and their cost. */
    private record Fit(float[] parameters, double floor, double cost) {
        double centre(float logit) {
            return parameters[0] + parameters[1] * Math.max(logit, floor);
        }
    }

    private Calibrator() {}

    static Result calibrate(Generator generator, List<float[]> images, long seed) {
        List<Projection> projections =
                Parallel.map(
                        images.stream().limit(IMAGES).toList(),
                        image -> project(generator, image, new SplittableRandom(seed)));
        Fit fit =
                Parallel.map(
                                Arrays.stream(FLOORS).boxed().toList(),
                                floor -> fit(projections, floor))
                        .stream()
                        .min(Comparator.comparingDouble(Fit::cost))
                        .orElseThrow();
        int[] shape = generator.shape();
        double width = width(projections, fit, shape.length > 2 ? shape[2] : 1);
        float[] p = fit.parameters;
        Deviation deviation =
                new Deviation(
                        round(p[0]),
                        Math.max(1e-4, round(p[1])),
                        fit.floor,
                        Math.max(1e-4, round(UNFITTED * NORMAL_PER_LOGISTIC * Math.exp(p[2]))),
                        round(UNFITTED * width));
        return new Result(
                deviation,
                projections.stream().mapToDouble(Projection::error).average().orElseThrow());
    }

    private static double round(double value) {
        return Math.round(value * 1e4) / 1e4;
    }

    private static Projection project(Generator generator, float[] image, RandomGenerator random) {
        float[] target = image.clone();
        Vectors.normalise(target);
        float[][] targets = new float[STARTS][];
        Arrays.fill(targets, target);
        UnitImages batch = new UnitImages(generator, STARTS);
        float[][] fits =
                batch.descend(
                        generator.drawLatents(STARTS, random),
                        150,
                        0.1,
                        0,
                        UnitImages.distanceTo(targets));
        int best =
                IntStream.range(0, STARTS)
                        .boxed()
                        .max(Comparator.comparingDouble(row -> Vectors.dot(fits[row], target)))
                        .orElseThrow();
        Vectors.add(fits[best], -1, target);
        return new Projection(image, batch.logits(best), Vectors.norm(fits[best]));
    }

    private static Fit fit(List<Projection> projections, double floor) {
        float[] parameters = {0.5f, 0.2f, -2};
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) -> cost(projections, new Fit(at, floor, 0), gradient),
                        parameters,
                        0.01);
        for (int step = 0; step < 40; step++) {
            if (!search.step()) {
                break;
            }
        }
        return new Fit(parameters, floor, search.value());
    }

    /** The mean negative log-likelihood of the pixels under logistic noise, and its gradient. */
    private static double cost(List<Projection> projections, Fit fit, float[] gradient) {
        double scale = Math.exp(fit.parameters[2]);
        double[] sums = new double[4];
        for (Projection projection : projections) {
            for (int i = 0; i < projection.image.length; i++) {
                float pixel = projection.image[i];
                double t = (pixel - fit.centre(projection.logits[i])) / scale;
                double tail = Math.exp(-Math.abs(t));
                double below = t > 0 ? 1 / (1 + tail) : tail / (1 + tail);
                // The density is F (1 - F) / s. A black pixel keeps only F, and a white one 1 - F.
                int dark = pixel < 1 ? 1 : 0;
                int light = pixel > 0 ? 1 : 0;
                double slope = light * below - dark * (1 - below);
                sums[0] -= slope / scale;
                sums[1] -= slope / scale * Math.max(projection.logits[i], fit.floor);
                sums[2] += dark * light - slope * t;
                sums[3] +=
                        (dark + light) * Math.log(1 + tail)
                                + dark * Math.max(-t, 0)
                                + light * Math.max(t, 0)
                                + dark * light * fit.parameters[2];
            }
        }
        double pixels = (double) projections.size() * projections.getFirst().image.length;
        for (int i = 0; i < gradient.length; i++) {
            gradient[i] = (float) (sums[i] / pixels);
        }
        return sums[3] / pixels;
    }

    /** A blur of width s leaves neighbours with the correlation exp(-1 / (4 s^2)). */
    private static double width(List<Projection> projections, Fit fit, int channels) {
        double product = 0;
        double square = 1e-12;
        for (Projection projection : projections) {
            for (int i = channels; i < projection.image.length; i++) {
                double a = projection.image[i] - Math.clamp(fit.centre(projection.logits[i]), 0, 1);
                double b =
                        projection.image[i - channels]
                                - Math.clamp(fit.centre(projection.logits[i - channels]), 0, 1);
                product += a * b;
                square += (a * a + b * b) / 2;
            }
        }
        return Math.sqrt(-0.25 / Math.log(Math.clamp(product / square, 0.01, 0.99)));
    }
}
