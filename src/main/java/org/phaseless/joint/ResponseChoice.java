package org.phaseless.joint;

import java.util.List;
import java.util.stream.Stream;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.math.Parameter;
import org.phaseless.math.Quantiles;

/**
 * Chooses between intensity and amplitude, learns a curve with the object, and keeps that only if
 * it predicts held-out measurements clearly better. Model error would otherwise bend the curve of a
 * linear camera.
 */
final class ResponseChoice {
    private static final int MOST_ROUNDS = 8;
    private static final int STEPS = 40;

    /** A curve's fit with the geometry as given, and with whatever else helps set free. */
    private record Hypothesis(
            JointFit.State rigid, Score rigidScore, JointFit.State state, Score score) {
        /**
         * A free probe, or a brightness for each frame, can stand in for a curve; a curve that
         * needs neither is the likelier.
         */
        boolean beats(Hypothesis other, boolean plain) {
            return (plain
                            ? score.loss() < 0.8 * other.score.loss()
                            : score.clearlyBeats(other.score))
                    || (rigidScore.loss() < 1.5 * Math.min(score.loss(), other.score.loss())
                            && rigidScore.clearlyBeats(other.rigidScore));
        }

        /** The fit with the geometry as given, unless that is much the worse. */
        JointFit.State simplest() {
            return rigidScore.loss() < 1.5 * score.loss() ? rigid : state;
        }
    }

    private final JointFit fit;
    private final CameraLoss camera;
    private final Holdout holdout;
    private final List<Parameter> essential;
    private final List<Parameter> optional;

    ResponseChoice(
            JointFit fit, Holdout holdout, List<Parameter> essential, List<Parameter> optional) {
        this.fit = fit;
        this.holdout = holdout;
        this.essential = essential;
        this.optional = optional;
        camera = fit.camera();
    }

    /**
     * Starts from a fit that takes the values as intensities, and leaves it with the chosen curve.
     */
    void choose() {
        CameraCurve first = camera.curve();
        Hypothesis intensity = plain(fit.state(), first);
        if (fit.isDone()) {
            return;
        }
        Hypothesis amplitude = plain(intensity.rigid, first.as(CameraCurve.Kind.AMPLITUDE));
        Hypothesis best = amplitude.beats(intensity, true) ? amplitude : intensity;
        fit.restore(
                (amplitude.rigidScore.loss() < intensity.rigidScore.loss() ? amplitude : intensity)
                        .rigid);
        if (learn()) {
            Hypothesis learnt = test(withCurve());
            if (learnt.beats(best, false)) {
                // The plain curve gets a second chance from as good a start, so that the curve
                // alone is judged.
                Hypothesis again =
                        plain(
                                learnt.simplest(),
                                first.as(
                                        learnt.state.curve().gamma() < Math.sqrt(0.5)
                                                ? CameraCurve.Kind.AMPLITUDE
                                                : CameraCurve.Kind.INTENSITY));
                best = learnt.beats(again, false) ? learnt : again;
            }
        }
        fit.restore(best.simplest());
    }

    private Hypothesis plain(JointFit.State from, CameraCurve curve) {
        fit.restore(from);
        camera.setCurve(curve);
        fit.converge(essential, 2 * STEPS, 0.01);
        return test(essential);
    }

    private Hypothesis test(List<Parameter> needed) {
        Score rigidScore = holdout.score(needed);
        JointFit.State rigid = fit.state();
        List<Parameter> free = fit.tryFreeing(needed, optional, STEPS);
        if (free.size() == needed.size()) {
            return new Hypothesis(rigid, rigidScore, rigid, rigidScore);
        }
        fit.converge(free, STEPS, 0.01);
        Score score = holdout.score(free);
        return new Hypothesis(rigid, rigidScore, fit.state(), score);
    }

    private List<Parameter> withCurve() {
        return Stream.concat(essential.stream(), Stream.of(camera.floor(), camera.shape()))
                .toList();
    }

    /** Returns false if the curve gains so little that it could not be told from the plain one. */
    private boolean learn() {
        CameraCurve first = camera.curve().as(CameraCurve.Kind.LEARNT);
        double start = fit.residual();
        double darkest =
                Math.max(
                        0, Quantiles.of(camera.frames().sample(1 << 14)).at(0.002) / camera.unit());
        camera.setCurve(
                new CameraCurve(
                        first.kind(), first.gamma(), 0, Math.max(first.offset(), 0.15 * darkest)));
        for (int round = 0; round < MOST_ROUNDS; round++) {
            CameraCurve last = camera.curve();
            double residual = fit.converge(withCurve(), STEPS, 0.002);
            CameraCurve now = camera.curve();
            if (round == 0 && residual > 0.985 * start) {
                return false;
            }
            camera.setCurve(now);
            if (round > 0
                    && residual > 0.98 * start
                    && Math.abs(Math.log(now.gamma() / last.gamma())) < 0.02) {
                break;
            }
            start = residual;
        }
        return true;
    }
}
