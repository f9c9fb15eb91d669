package org.phaseless.joint;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import java.util.List;
import org.phaseless.math.Parameter;
import org.phaseless.math.Quantiles;
import java.util.stream.Stream;

/**
 * Learns the camera's curve with the object, and keeps it only if it predicts held-out measurements clearly better than
 * intensity or amplitude does. Model error would otherwise bend the curve of a linear camera.
 */
final class ResponseChoice {
    private static final int MOST_ROUNDS = 6;
    private static final int STEPS = 25;

    private ResponseChoice() {}

    /** Starts from a fit with a plain curve, and leaves it with the chosen one. */
    static void choose(JointFit fit, Holdout holdout, List<Parameter> free) {
        CameraLoss camera = fit.camera();
        Score plainScore = holdout.score(free);
        JointFit.State plain = fit.state();
        if (!learn(fit, free)) {
            fit.restore(plain);
            return;
        }
        Score learntScore = holdout.score(free);
        JointFit.State learnt = fit.state();
        // The plain fit gets as many steps from as good a start, so that the curve alone is judged.
        CameraCurve.Kind nearest = camera.curve().gamma() < Math.sqrt(0.5) ? CameraCurve.Kind.AMPLITUDE : CameraCurve.Kind.INTENSITY;
        CameraCurve curve = camera.curve().as(nearest);
        camera.setCurve(free.contains(camera.floor()) ? curve : new CameraCurve(nearest, curve.gamma(), 0, 0));
        fit.converge(free, STEPS, 0.01);
        Score nearestScore = holdout.score(free);
        if (nearestScore.loss() < (nearest == plain.curve().kind() ? 1 : 0.85) * plainScore.loss()) {
            plainScore = nearestScore;
            plain = fit.state();
        }
        fit.restore(learntScore.clearlyBeats(plainScore) ? learnt : plain);
    }

    /** Returns false if the curve stays so near the plain one that it could not be told from it. */
    private static boolean learn(JointFit fit, List<Parameter> free) {
        CameraLoss camera = fit.camera();
        List<Parameter> withCurve = Stream.concat(free.stream(), Stream.of(camera.floor(), camera.shape())).distinct().toList();
        CameraCurve first = camera.curve().as(CameraCurve.Kind.LEARNT);
        double before = fit.residual();
        double darkest = Math.max(0, Quantiles.of(camera.frames().sample(1 << 14)).at(0.002) / camera.unit());
        camera.setCurve(new CameraCurve(first.kind(), first.gamma(), 0, Math.max(first.offset(), 0.02 * darkest)));
        for (int round = 0; round < MOST_ROUNDS; round++) {
            CameraCurve last = camera.curve();
            double start = round == 0 ? before : fit.residual();
            fit.converge(withCurve, round == 0 ? STEPS / 2 : STEPS, 0.003);
            CameraCurve now = camera.curve();
            double change = Math.abs(Math.log(now.gamma() / last.gamma())) + Math.abs(now.bend() - last.bend()) + Math.abs(now.offset() - last.offset());
            if (round == 0 && fit.residual() > 0.985 * start) {
                return false;
            }
            camera.setCurve(now);
            if (change < 0.003 || (round > 0 && change < 0.03 && fit.residual() > 0.98 * start)) {
                break;
            }
        }
        return true;
    }
}
