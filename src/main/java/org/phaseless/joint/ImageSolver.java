package org.phaseless.joint;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.instrument.Instrument;
import java.util.List;
import org.phaseless.prior.ObjectKind;
import org.phaseless.math.Plane;
import java.util.function.Supplier;
import org.phaseless.math.Vectors;
import org.phaseless.instrument.WholeInstrument;

/** Solves one image of a matrix, of masks or of one pattern under total variation or a support. */
public final class ImageSolver {
    private static final int STEPS = 300;

    private ImageSolver() {}

    /**
     * The object before the held-out measurements rejoined, and after.
     *
     * @param loss on the held-out measurements, in recorded values
     */
    public record Result(float[] unseen, float[] x, double loss, Findings findings) {}

    /** Starts from x, at any scale. The marks are 1 for each measurement that is held out. */
    public static Result solve(Instrument instrument, Measurements image, float[] marks, float[] x, CameraCurve curve, Goal goal) {
        WholeInstrument optics = WholeInstrument.of(instrument);
        Frames frames = Frames.of(image, optics.frame());
        CameraLoss camera = new CameraLoss(frames, CameraLoss.typicalValue(frames), curve);
        Plane start = Plane.of(optics.grid(), x);
        float[] intensity = optics.intensities(start).getFirst();
        start.scale(Math.sqrt(frames.mean(0, Vectors.product(camera.amplitudes(0), camera.amplitudes(0))) / (frames.mean(0, intensity) + 1e-30)));
        Specimen.Form form = goal.kind() == ObjectKind.COMPLEX ? Specimen.Form.CARTESIAN : Specimen.formOf(goal.kind());
        JointFit fit = new JointFit(optics, camera, Specimen.of(form, start), goal);
        Holdout holdout = Holdout.ofPixels(fit, marks);
        Findings findings = new Findings();
        Supplier<Score> descent = () -> {
            if (goal.variation() > 0) {
                return new Smoothing(fit, holdout, List.of(), goal.variation()).run(findings);
            }
            fit.converge(List.of(), STEPS, 0.004);
            return holdout.score(List.of());
        };
        Score score = descent.get();
        if (!image.knownResponse() && !fit.isDone()) {
            new ResponseChoice(fit, holdout, List.of(), List.of()).choose(); score = camera.curve().kind() == curve.kind() ? score : descent.get();
        }
        float[] unseen = fit.specimen().draw().vector(instrument.hasComplexObject());
        holdout.rejoin();
        fit.converge(List.of(), STEPS, goal.variation() > 0 ? 1e-4 : 0.004);
        return new Result(unseen, fit.specimen().draw().vector(instrument.hasComplexObject()), score.loss(), findings);
    }
}
