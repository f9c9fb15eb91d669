package org.phaseless.joint;

import java.util.List;
import java.util.function.Supplier;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.WholeInstrument;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/** Solves one image of a matrix, of masks or of one pattern under total variation or a support. */
public final class ImageSolver {
    private static final int STEPS = 300;

    private ImageSolver() {}

    /** The object before the held-out measurements rejoined, and after. */
    public record Result(float[] unseen, float[] x, Findings findings) {}

    /** Starts from x, at any scale. The marks are 1 for each measurement that is held out. */
    public static Result solve(
            Instrument instrument,
            Measurements image,
            float[] marks,
            float[] x,
            CameraCurve curve,
            Goal goal) {
        WholeInstrument optics = WholeInstrument.of(instrument);
        Frames frames = Frames.of(image, optics.frame());
        CameraLoss camera = new CameraLoss(frames, frames.typicalValue(), curve);
        Plane start = optics.toPlane(x);
        float[] intensity = optics.intensities(start).getFirst();
        start.scale(
                Math.sqrt(
                        frames.mean(0, Vectors.product(camera.amplitudes(0), camera.amplitudes(0)))
                                / (frames.mean(0, intensity) + 1e-30)));
        Specimen.Form form =
                goal.kind() == ObjectKind.COMPLEX
                        ? Specimen.Form.CARTESIAN
                        : Specimen.formOf(goal.kind());
        JointFit fit =
                new JointFit(
                        optics,
                        camera,
                        Specimen.of(form, start),
                        goal.support().length == 0
                                ? goal
                                : goal.forPart(optics.toPlane(goal.support()).re(), goal.watch()));
        Holdout holdout = Holdout.ofPixels(fit, marks);
        Findings findings = new Findings();
        Smoothing smoothing =
                goal.prior().isSmoothing() ? new Smoothing(fit, holdout, List.of()) : null;
        Supplier<Score> descent =
                () -> {
                    if (smoothing != null) {
                        return smoothing.settle(findings);
                    }
                    fit.converge(List.of(), STEPS, 0.004);
                    return holdout.score(List.of());
                };
        Score score = descent.get();
        if (!image.knownResponse() && !fit.isDone()) {
            JointFit.State plain = fit.state();
            double photon = camera.photon();
            camera.setPhoton(0);
            new ResponseChoice(fit, holdout, List.of(), List.of()).choose();
            if (camera.curve().kind() == curve.kind()) {
                fit.restore(plain);
                camera.setPhoton(photon);
            } else {
                score = descent.get();
            }
        }
        if (smoothing != null) {
            smoothing.learn(score, findings);
        }
        float[] unseen = optics.toVector(fit.specimen().draw());
        if (smoothing != null) {
            smoothing.finish();
        } else {
            holdout.rejoin();
            fit.converge(List.of(), STEPS, 0.004);
        }
        return new Result(unseen, optics.toVector(fit.specimen().draw()), findings);
    }
}
