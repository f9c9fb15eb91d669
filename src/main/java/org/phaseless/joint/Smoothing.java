package org.phaseless.joint;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Parameter;
import org.phaseless.math.Vectors;
import org.phaseless.prior.LearntPrior;
import org.phaseless.prior.Prior;

/**
 * Fits under a prior whose weight follows from the noise. Total variation is of the order that
 * predicts held-out data better. A learnt prior then starts from that, and is kept only if it
 * predicts better still: on the wrong specimen it invents structure, which the residual does not
 * show.
 */
final class Smoothing {
    private static final int MOST_ROUNDS = 8;
    private static final int STEPS = 80;
    private static final double STALL = 2e-4;

    private final JointFit fit;
    private final Holdout holdout;
    private final List<Parameter> free;
    private final Prior prior;
    private double noise;
    private @Nullable PlugAndPlay learnt;

    Smoothing(JointFit fit, Holdout holdout, List<Parameter> free) {
        this.fit = fit;
        this.holdout = holdout;
        this.free = free;
        prior = fit.goal().prior();
    }

    /** Fits total variation, or sparsity, and returns its held-out score. */
    Score settle(Findings findings) {
        int order = prior.sparse() ? 0 : 1;
        // The held-out miss is the noise plus the fit's error, and both fall as the weight follows
        // it down.
        Score first = holdout.score(free);
        noise = Double.POSITIVE_INFINITY;
        for (int round = 0;
                round < MOST_ROUNDS && first.noise() < 0.9 * noise && !fit.isDone();
                round++) {
            noise = first.noise() + 1e-9;
            fit.camera().setPhoton(4 * noise * noise);
            first = descend(order);
        }
        if (prior.sparse() || fit.isDone()) {
            return first;
        }
        JointFit.State state = fit.state();
        Score second = descend(2);
        boolean sharper = first.deviance() < second.deviance();
        if (sharper) {
            fit.restore(state);
            fit.setPenalty(new Variation(1, weight(), noise));
        }
        findings.fitted().put("variationOrder", sharper ? 1 : 2);
        return sharper ? first : second;
    }

    private double weight() {
        return prior.learnt() == null ? prior.weight() : 1;
    }

    private Score descend(int order) {
        fit.setPenalty(new Variation(order, weight(), noise));
        fit.converge(free, STEPS, STALL);
        return holdout.score(free);
    }

    /** Gives a learnt prior its turn, and returns the score of whichever is kept. */
    Score learn(Score smooth, Findings findings) {
        LearntPrior network = prior.learnt();
        if (network == null || fit.isDone()) {
            return smooth;
        }
        JointFit.State state = fit.state();
        Map<Integer, float[]> before = fit.predict(holdout.frames());
        PlugAndPlay candidate = new PlugAndPlay(fit, network, Math.min(noise, smooth.noise()));
        candidate.anneal();
        Score score = holdout.score(free);
        // Noise alone scatters the difference of the two losses by this much, so a bare win is
        // none.
        double scatter =
                2
                        * score.noise()
                        * distance(before, fit.predict(holdout.frames()))
                        / Math.sqrt(score.count());

        // Held-out pixels of a hologram do not show its smoothest phase, where a prior can do harm.

        if (score.deviance() < smooth.deviance() - scatter * (fit.isHologram() ? 2 : 0.5)) {
            learnt = candidate;
            findings.fitted().remove("variationOrder");
            return score;
        }
        fit.restore(state);
        findings.preferVariation();
        return smooth;
    }

    private static double distance(Map<Integer, float[]> first, Map<Integer, float[]> second) {
        return Math.sqrt(
                first.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .mapToDouble(frame -> {
                            Vectors.add(
                                    frame.getValue(),
                                    -1,
                                    Objects.requireNonNull(second.get(frame.getKey())));
                            return Vectors.dot(frame.getValue(), frame.getValue())
                                    / frame.getValue().length;
                        })
                        .average()
                        .orElseThrow());
    }

    /** Lets the held-out measurements rejoin. */
    void finish() {
        holdout.rejoin();
        if (learnt != null) {
            learnt.settle();
        } else {
            fit.converge(free, 3 * STEPS, STALL / 4);
        }
        Background.level(fit);
    }
}
