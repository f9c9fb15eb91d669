package org.phaseless.method;

import org.phaseless.detector.AmplitudeLoss;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * Fits an object with no prior but its kind. Rounds of L-BFGS on the amplitude loss alternate with
 * learning the response and setting outliers aside, until the fit stops improving.
 */
final class AmplitudeFit {
    private static final int MOST_ROUNDS = 25;

    /** A descent has stalled once this many steps have gained less than {@link #STALL}. */
    private static final int WINDOW = 5;

    private static final double STALL = 0.004;

    /** The weight of the distance to the allowed objects, relative to the data's mean curvature. */
    private static final double PENALTY = 1;

    private final Auto effort;
    private final Problem problem;
    private final ObjectKind kind;
    private final Sweep sweep;
    private final Progress progress;
    private final float[] used;
    private double curvature;
    private int longestDescent;

    AmplitudeFit(
            Auto effort,
            Problem problem,
            Sweep sweep,
            Measurements measurements,
            Progress progress) {
        this.effort = effort;
        this.sweep = sweep;
        this.progress = progress;
        kind = problem.kind();
        this.problem = problem;
        used = measurements.used();
    }

    /** Refines x in place from a first loss, and returns its misfit. */
    Misfit refine(float[] x, AmplitudeLoss first, Measurements measurements) {
        if (curvature == 0) {
            curvature = Vectors.mean(problem.instrument().exposure(used)) + 1e-30;
        }
        AmplitudeLoss loss = first;
        if (kind == ObjectKind.NONNEGATIVE) {
            kind.orient(x);
        }
        double previous = Double.POSITIVE_INFINITY;
        for (int round = 1; ; round++) {
            boolean converged = descend(x, loss);
            kind.project(x);
            Misfit misfit = new Misfit(measurements, sweep.amplitudes(x));
            double miss = converged && round == 1 ? 0 : misfit.miss(measurements.used());
            if (miss <= effort.tolerance() || miss > 0.9 * previous || round == MOST_ROUNDS) {
                return misfit;
            }
            previous = miss;
            loss = misfit.nextLoss();
        }
    }

    /** Returns whether the residual fell to the tolerance. */
    private boolean descend(float[] x, AmplitudeLoss loss) {
        double scale = loss.scale();
        double goal = effort.tolerance() * effort.tolerance() * scale;
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) ->
                                sweep.gradient(at, loss, gradient) + penalty(at, gradient),
                        x,
                        1 / curvature);
        double before = search.value();
        for (int step = 1;
                step <= effort.iterations() && search.value() > goal && search.step();
                step++) {
            longestDescent = Math.max(longestDescent, step);
            report(x, Math.sqrt(search.value() / scale));
            if (step % WINDOW == 0) {
                if (search.value() > (1 - STALL) * before) {
                    break;
                }
                before = search.value();
            }
        }
        return search.value() <= goal;
    }

    /** Shows the work so far, and throws if the job is cancelled. */
    void report(float[] x, double residual) {
        progress.show(problem, () -> x, residual);
        progress.reach(
                Math.min(0.95, Math.log(residual) / Math.log(Math.max(effort.tolerance(), 1e-7))));
    }

    private double penalty(float[] x, float[] gradient) {
        if (!kind.isConstrained()) {
            return 0;
        }
        float[] outside = x.clone();
        kind.project(outside);
        Vectors.combine(outside, -1, 1, x);
        Vectors.add(gradient, PENALTY * curvature, outside);
        return PENALTY * curvature * Vectors.dot(outside, outside) / 2;
    }

    /** The most steps that one descent has taken. */
    int longestDescent() {
        return longestDescent;
    }
}
