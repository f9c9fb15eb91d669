package org.phaseless.joint;

import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.ProbeScan;
import org.phaseless.math.Vectors;

/**
 * How a fit's frames compare with the recorded ones, on some pixels.
 *
 * @param count of those pixels
 * @param residual sqrt(sum (model - amplitude)^2 / sum amplitude^2)
 * @param noise the amplitudes' noise that the residuals point to, if they are photon noise
 * @param deviance Poisson's for each pixel, with the camera's photon
 * @param miss the share of the contrast that is not predicted, with noise set aside where it can be
 *     told from structure
 * @param correlation of the model's contrast with the recorded one
 * @param loss the mean squared miss in recorded values, by which responses can be compared
 * @param structure the part of that which neighbouring pixels share, so is not noise
 */
public record Score(
        int count,
        double residual,
        double noise,
        double deviance,
        double miss,
        double correlation,
        double loss,
        double structure) {
    /** Sums of a series' squares, and of the products of its neighbours. */
    private static final class Sums {
        private double squares = Double.MIN_NORMAL;
        private double neighbours;
        private double last;

        void add(double value) {
            squares += value * value;
            neighbours += value * last;
            last = value;
        }
    }

    /** The marks give a frame's pixels to compare, as positive weights. */
    static Score of(JointFit fit, int[] frames, IntFunction<float[]> marks) {
        CameraLoss camera = fit.camera();
        Map<Integer, float[]> predicted = fit.predict(frames);
        float[] pattern = fit.optics() instanceof ProbeScan ? meanPattern(camera) : null;
        double power = 1 / camera.exponent();
        Sums misses = new Sums();
        Sums recorded = new Sums();
        Sums contrast = new Sums();
        Sums modelled = new Sums();
        double energy = Double.MIN_NORMAL;
        int count = 0;
        double pearson = 0;
        double deviance = 0;
        double photon = camera.photon();
        for (int frame : frames) {
            float[] t = Objects.requireNonNull(predicted.get(frame));
            float[] b = camera.amplitudes(frame);
            float[] marked = marks.apply(frame);
            double mean = camera.frames().mean(frame, b);
            for (int i = 0; i < b.length; i++) {
                if (marked[i] > 0) {
                    double plain = pattern == null ? mean : pattern[i];
                    misses.add(t[i] - b[i]);
                    recorded.add(
                            power == 1
                                    ? t[i] - b[i]
                                    : power == 2
                                            ? t[i] * t[i] - b[i] * b[i]
                                            : Math.pow(t[i], power) - Math.pow(b[i], power));
                    contrast.add(b[i] - plain);
                    modelled.add(t[i] - plain);
                    energy += b[i] * b[i];
                    double excess = (double) t[i] * t[i] - (double) b[i] * b[i];
                    pearson += excess * excess;
                    deviance +=
                            photon == 0
                                    ? (t[i] - b[i]) * (t[i] - b[i])
                                    : (excess
                                                    - (b[i] * b[i] + photon)
                                                            * Math.log1p(
                                                                    excess
                                                                            / (b[i] * b[i]
                                                                                    + photon)))
                                            / 2;
                    count++;
                }
            }
        }
        double whole = misses.squares / contrast.squares;
        // Where neighbours share little of the contrast, as in fine speckle, they cannot tell it
        // from noise.
        boolean smooth = contrast.neighbours > 0.15 * contrast.squares;
        double structured =
                smooth
                        ? Math.max(Math.abs(misses.neighbours) / contrast.neighbours, whole / 8)
                        : whole;
        return new Score(
                count,
                Math.sqrt(misses.squares / energy),
                Math.sqrt(pearson / energy) / 2,
                deviance / Math.max(1, count),
                Math.sqrt(Math.min(2, Math.min(whole, structured))),
                (contrast.squares + modelled.squares - misses.squares)
                        / (2 * Math.sqrt(contrast.squares) * Math.sqrt(modelled.squares)),
                recorded.squares / Math.max(1, count),
                recorded.neighbours / Math.max(1, count));
    }

    /** What a scan's patterns share, which the probe alone explains. */
    static float[] meanPattern(CameraLoss camera) {
        float[] sum = new float[camera.frames().grid().size()];
        for (int frame = 0; frame < camera.frames().count(); frame++) {
            Vectors.add(sum, 1.0 / camera.frames().count(), camera.amplitudes(frame));
        }
        return sum;
    }

    /** Whether this predicts so much better than another that model error is an unlikely reason. */
    boolean clearlyBeats(Score other) {
        return loss < 0.45 * other.loss
                || (loss < other.loss
                        && other.structure > 0.03 * other.loss
                        && structure < 0.35 * other.structure);
    }
}
