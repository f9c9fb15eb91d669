package org.phaseless.joint;
import java.util.List;
import org.phaseless.math.Parameter;

/** Fits under total variation, with its weight from the noise, and of the order that predicts held-out data better. */
final class Smoothing {
    private static final int MOST_ROUNDS = 8;
    private static final int STEPS = 80;
    private static final double STALL = 2e-4;

    private final JointFit fit;
    private final Holdout holdout;
    private final List<Parameter> free;
    private final double factor;

    Smoothing(JointFit fit, Holdout holdout, List<Parameter> free, double factor) {
        this.fit = fit;
        this.holdout = holdout;
        this.free = free;
        this.factor = factor;
    }

    /** Leaves the fit with its penalty set, and returns its held-out score. */
    Score run(Findings findings) {
        // The held-out residual is the noise plus the fit's error, and both fall as the weight follows it down.
        double noise = holdout.score(free).noise();
        Score first = descend(1, noise);
        for (int round = 1; round < MOST_ROUNDS && first.noise() < 0.85 * noise && !fit.isDone(); round++) {
            noise = first.noise();
            first = descend(1, noise);
        }
        noise = Math.min(noise, first.noise());
        first = descend(1, noise);
        JointFit.State state = fit.state();
        Score second = descend(2, noise);
        boolean sharper = first.loss() <= second.loss();
        if (sharper) {
            fit.restore(state);
            fit.setPenalty(new Variation(1, factor, noise));
        }
        findings.fitted().put("variationOrder", sharper ? 1 : 2);
        return sharper ? first : second;
    }

    private Score descend(int order, double noise) {
        fit.setPenalty(new Variation(order, factor, noise));
        fit.converge(free, STEPS, STALL);
        return holdout.score(free);
    }
}
