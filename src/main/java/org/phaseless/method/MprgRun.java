package org.phaseless.method;

import java.util.Comparator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Instrument;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.StartChoice;
import org.phaseless.prior.Generator;
import org.phaseless.prior.ObjectKind;

/**
 * One restart of {@link ProjectedSteps} on one image: its iterate, and equations 10 to 15 and 21 of
 * the paper of {@link Mprg}.
 */
final class MprgRun {
    /** The kinds of step. A frozen one is a refinement that keeps its first nu. */
    enum Step {
        POWER,
        REFINE,
        FROZEN,
        PHASE
    }

    /** The step of the first two fifths of a run, that of the rest, and what a phase step needs. */
    record Schedule(Step early, Step late, double tau, boolean keepScale) {}

    /**
     * What an image's restarts share.
     *
     * @param power the mean |a_ij|^2, which is 1 in the paper
     * @param scale by which the values were multiplied
     * @param start the column of A* Y A that has the largest diagonal entry, at unit norm
     */
    record Data(
            float[] y,
            float[] used,
            double count,
            double mean,
            double power,
            double scale,
            float[] start) {
        static Data of(Problem problem, Measurements image, int sign, Progress progress) {
            Instrument instrument = problem.instrument();
            float[] y = image.values().clone();
            // Every step ends in a normalisation, so the scale of y only matters to rounding.
            double scale = sign / Quantiles.of(y, image.used()).spread();
            Vectors.scale(y, scale);
            // Turned values get back their level, on which the start depends.
            Vectors.add(y, sign < 0 ? -Quantiles.of(y, image.used()).at(0) : 0, image.used());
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
            if (problem.search().hasStart()) {
                start[0] =
                        Starts.of(
                                problem.search().start(),
                                StartChoice.Kind.SPECTRAL,
                                new Quadratics(problem, y, image.used()),
                                problem.random("start", 0),
                                progress);
                ObjectKind.REAL.orient(start[0]);
            }
            return new Data(
                    y,
                    image.used(),
                    count,
                    Vectors.dot(y, image.used()) / count,
                    power,
                    scale,
                    start[0]);
        }
    }

    private final Data data;
    private final RandomGenerator random;
    private final float[] x;
    private final Schedule schedule;
    private double nu = Double.NaN;
    private double correlation;

    MprgRun(Data data, Schedule schedule, RandomGenerator random) {
        this.schedule = schedule;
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
     * For a phase step (21) they are tau (y / |u| - 1) / m.
     */
    void weigh(boolean early, float[] amplitudes, float[] weights) {
        Step step = early ? schedule.early : schedule.late;
        boolean powerStep = step == Step.POWER;
        if (step == Step.PHASE) {
            double gain =
                    schedule.keepScale
                            ? 1 / data.scale
                            : Math.sqrt(data.count * data.power) / Vectors.norm(data.y);
            Vectors.copy(
                    Vectors.of(
                            weights.length,
                            i ->
                                    data.used[i]
                                            * schedule.tau
                                            * (gain * data.y[i] / (amplitudes[i] + 1e-20) - 1)
                                            / (data.count * data.power)),
                    weights);
            return;
        }
        if (step == Step.REFINE || (step == Step.FROZEN && Double.isNaN(nu))) {
            nu =
                    Vectors.dot(
                                    data.used,
                                    Vectors.of(
                                            weights.length,
                                            i ->
                                                    (data.y[i] - data.mean)
                                                            * amplitudes[i]
                                                            * amplitudes[i]))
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
    void completeStep(boolean early, float[] term) {
        Vectors.add(
                term, (early ? schedule.early : schedule.late) == Step.POWER ? -data.mean : 1, x);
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
