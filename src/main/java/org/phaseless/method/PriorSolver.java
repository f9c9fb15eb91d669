package org.phaseless.method;
import org.phaseless.detector.Measurements;
import java.util.Arrays;
import org.phaseless.detector.CameraCurve;
import org.phaseless.joint.ImageSolver;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;

/** Solves one image of a matrix or of masks under total variation or a support. */
final class PriorSolver {
    private static final double HELD_OUT = 0.08;

    private PriorSolver() {}

    /** Starts from an empty field, and if that predicts badly, from the best fit without a prior too. */
    static Estimate solve(Auto effort, Problem problem, HoldOut holdOut, Measurements image, Progress progress) {
        Instrument instrument = problem.instrument();
        HoldOut.Split split = holdOut.split(image, HELD_OUT);
        float[] flat = new float[instrument.objectLength()];
        Arrays.fill(flat, 0, instrument.pixels(), 1);
        Estimate first = from(flat, effort, problem, split, progress.part(0.5));
        if (first.check().miss() < Estimate.Check.GOOD || effort.restarts() == 1) {
            return first;
        }
        Auto brief = new Auto(Math.min(2, effort.restarts()), Math.min(100, effort.iterations()), effort.tolerance());
        Estimate second = from(new ClassicalSolver(brief, problem, holdOut, split.fitted(), progress.part(0.2)).solve().x(), effort, problem, split, progress.part(0.3));
        return second.check().miss() < 0.9 * first.check().miss() ? second : first;
    }

    static Estimate from(float[] start, Auto effort, Problem problem, HoldOut.Split split, Progress progress) {
        Measurements image = split.all();
        ImageSolver.Result result = ImageSolver.solve(problem.instrument(), image, split.count() > 0 ? split.heldOut() : new float[image.size()], start, image.knownResponse() ? CameraCurve.AMPLITUDE : CameraCurve.INTENSITY, problem.goal(effort.iterations(), effort.tolerance(), progress));
        problem.kind().orient(result.x());
        return new Estimate(result.x(), split.check(new Sweep(problem.instrument()).amplitudes(result.unseen())), 0, 0, null, result.findings());
    }
}
