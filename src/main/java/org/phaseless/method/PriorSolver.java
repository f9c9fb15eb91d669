package org.phaseless.method;

import java.util.Arrays;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;
import org.phaseless.joint.ImageSolver;
import org.phaseless.math.Noise;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Prior;

/** Solves one image of a matrix or of masks under total variation, a support or a denoiser. */
final class PriorSolver {
    private static final double HELD_OUT = 0.1;

    private PriorSolver() {}

    static Estimate solve(
            Auto effort, Problem problem, HoldOut holdOut, Measurements image, Progress progress) {
        HoldOut.Split split = holdOut.split(image, HELD_OUT);
        Estimate found = search(effort, problem, holdOut, split, progress);
        return problem.instrument().mixes()
                ? found
                : agreed(found, effort, problem, split, progress.part(0));
    }

    /**
     * Starts from an empty field, and if that predicts badly, from the best fit without a prior
     * too.
     */
    private static Estimate search(
            Auto effort, Problem problem, HoldOut holdOut, HoldOut.Split split, Progress progress) {
        Instrument instrument = problem.instrument();
        float[] flat = new float[instrument.objectLength()];
        Arrays.fill(flat, 0, instrument.pixels(), 1);
        Estimate first = from(flat, effort, problem, split, progress.part(0.5));

        for (int pixels = 2, tries = 1;
                problem.prior().sparse()
                        && tries < effort.restarts()
                        && first.check().miss() > Estimate.Check.GOOD / 2;
                pixels *= 3, tries++) {
            Estimate next =
                    from(
                            sparseStart(problem, split.fitted(), pixels),
                            effort,
                            problem,
                            split,
                            progress.part(0));
            first = next.check().miss() < first.check().miss() ? next : first;
        }
        if (first.check().miss() < Estimate.Check.GOOD || effort.restarts() == 1) {
            return first;
        }
        Auto brief =
                new Auto(
                        Math.min(2, effort.restarts()),
                        Math.min(100, effort.iterations()),
                        effort.tolerance());
        Estimate plain =
                new ClassicalSolver(brief, problem, holdOut, split.fitted(), progress.part(0.2))
                        .solve();
        // An object that is not negative is already near the empty field.
        if (problem.kind() == ObjectKind.NONNEGATIVE
                && plain.check().miss() > first.check().miss()) {
            return first;
        }
        Estimate second = from(plain.x(), effort, problem, split, progress.part(0.3));
        return second.check().miss() < 0.9 * first.check().miss() ? second : first;
    }

    /** Sets random starts against the first. */
    private static Estimate agreed(
            Estimate first, Auto effort, Problem problem, HoldOut.Split split, Progress progress) {
        Rivals rivals =
                new Rivals(problem.instrument().hasComplexObject(), Estimate.Check.GOOD / 10);
        rivals.add(first, first.check().residual());
        for (int index = 1; index < 2 * effort.restarts() && !rivals.settled(); index++) {
            float[] start =
                    Noise.gaussian(new float[first.x().length], problem.random("start", index));
            problem.kind().project(start);
            Estimate next = from(start, effort, problem, split, progress);
            rivals.add(next, next.check().residual());
        }
        return rivals.best();
    }

    /**
     * A generator draws its own kind of object from any data, so where it predicts poorly, total
     * variation gets a turn.
     */
    static Estimate orVariation(
            Estimate drawn,
            Auto effort,
            Problem problem,
            HoldOut holdOut,
            Measurements image,
            Progress progress) {
        if (drawn.check().miss() < Estimate.Check.GOOD / 2 || drawn.check().count() == 0) {
            return drawn;
        }
        Problem plain = problem.with(new Prior(new float[0], true, false, 1, null));
        Estimate smooth = solve(effort, plain, holdOut, image, progress);
        // A few held-out measurements scatter widely, so they must favour it by more.
        if (smooth.check().miss() * (1 + 2 / Math.sqrt(smooth.check().count()))
                        >= drawn.check().miss()
                || smooth.check().miss() > 2.5 * Estimate.Check.GOOD) {
            return drawn;
        }
        smooth.findings().preferVariation();
        return smooth;
    }

    /** The spectral start, on so many of the pixels that weigh most in the bright measurements. */
    private static float[] sparseStart(Problem problem, Measurements image, int pixels) {
        Instrument instrument = problem.instrument();
        Quantiles values = Quantiles.of(image.values(), image.used());
        float[] bright =
                Vectors.of(
                        image.size(),
                        i -> image.used()[i] * Math.pow(values.rank(image.values()[i]), 3));
        float[] excess =
                instrument.exposure(
                        Vectors.of(bright.length, i -> bright[i] - 0.25 * image.used()[i]));
        double least = Quantiles.of(excess).at(Math.max(0, 1 - (double) pixels / excess.length));
        float[] chosen =
                Vectors.of(
                        instrument.objectLength(), i -> excess[i % excess.length] >= least ? 1 : 0);
        float[] x = Noise.gaussian(new float[chosen.length], problem.random("start", pixels));
        Sweep sweep = new Sweep(instrument);
        for (int step = 0; step < 30; step++) {
            sweep.gradient(Vectors.product(x, chosen), SpectralStart.quadratic(bright), x);
            Vectors.normalise(x);
        }
        problem.kind().orient(x);
        return Vectors.product(x, chosen);
    }

    static Estimate from(
            float[] start, Auto effort, Problem problem, HoldOut.Split split, Progress progress) {
        Measurements image = split.all();
        ImageSolver.Result result =
                ImageSolver.solve(
                        problem.instrument(),
                        image,
                        split.count() > 0 ? split.heldOut() : new float[image.size()],
                        start,
                        image.knownResponse() ? CameraCurve.AMPLITUDE : CameraCurve.INTENSITY,
                        problem.goal(effort.iterations(), effort.tolerance(), progress));
        problem.kind().orient(result.x());
        return new Estimate(
                result.x(),
                split.check(new Sweep(problem.instrument()).amplitudes(result.unseen())),
                0,
                0,
                new float[0],
                null,
                result.findings());
    }
}
