package org.phaseless.method;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.phaseless.detector.AmplitudeLoss;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.Noise;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/** Solves one image without a generator: starts are tried until one predicts what was held out. */
final class ClassicalSolver {
    private static final double HELD_OUT = 0.02;

    /** Entries of a matrix below which a start is so cheap that there are more of them. */
    private static final double CHEAP = 2e6;

    private final Auto effort;
    private final Problem problem;
    private final Instrument instrument;
    private final HoldOut.Split split;
    private final List<Supplier<float[]>> guesses;
    private final double randomAmplitude;
    private final double exact;
    private final Sweep sweep;
    private final AmplitudeFit fit;
    private final Progress progress;

    ClassicalSolver(
            Auto effort, Problem problem, HoldOut holdOut, Measurements image, Progress progress) {
        this.effort = effort;
        this.problem = problem;
        this.progress = progress;
        instrument = problem.instrument();
        split = holdOut.split(image, HELD_OUT);
        guesses = ResponseGuesses.of(split.fitted(), holdOut.reference());
        randomAmplitude = holdOut.reference().at(0.75);
        exact = 10 * effort.tolerance();
        sweep = new Sweep(instrument);
        fit = new AmplitudeFit(effort, problem, sweep, image, progress);
    }

    Estimate solve() {
        Estimate best = instrument.mixes() ? firstThatPredicts() : agreed();
        problem.kind().orient(best.x());
        return best.noAmbiguityBelow(
                problem.kind().isConstrained()
                        ? unlitShare()
                        : RankProbe.unseenShare(
                                problem,
                                sweep,
                                split.all().used(),
                                Estimate.Check.GOOD / 2,
                                Math.max(40, fit.longestDescent()),
                                progress));
    }

    private Estimate firstThatPredicts() {
        Estimate best = attempt(0, 0);
        for (int index = 1;
                index < effort.restarts() && best.check().miss() > Estimate.Check.GOOD / 2;
                index++) {
            Estimate next = attempt(index, index);
            boolean same =
                    Vectors.directionError(next.x(), best.x(), instrument.hasComplexObject())
                            < Rivals.SAME;
            best = next.check().miss() < best.check().miss() ? next : best;
            if (same && best.check().miss() < 2.5 * Estimate.Check.GOOD) {
                break;
            }
        }
        // The held-out measurements rejoin, unless they are already met as well as the others.
        if (best.check().miss() > exact) {
            fit.refine(
                    best.x(),
                    new Misfit(split.all(), sweep.amplitudes(best.x())).nextLoss(),
                    split.all());
        }
        return best;
    }

    /** Every other start takes the guess at the response that has done best. */
    private Estimate agreed() {
        Rivals rivals = new Rivals(instrument.hasComplexObject(), exact);
        int starts =
                effort.restarts()
                        * (int)
                                Math.clamp(
                                        CHEAP / instrument.measurements() / instrument.pixels(),
                                        2,
                                        64);
        int favourite = 0;
        for (int index = 0; index < starts && !rivals.settled(); index++) {
            int guess = index < guesses.size() ? index : index % 2 == 0 ? favourite : index / 2;
            Estimate next = attempt(index, guess);
            favourite = rivals.add(next, rejoin(next.x(), guess)) ? guess : favourite;
        }
        Estimate best = rivals.best();
        double least = rivals.least();
        // The starts that agree may all have had a rough guess.
        for (int guess = 0; guess < guesses.size() && least > exact; guess++) {
            float[] x = best.x().clone();
            toTypicalSize(x);
            double misfit = rejoin(x, guess);
            if (misfit < least
                    && Vectors.directionError(x, best.x(), instrument.hasComplexObject())
                            < Rivals.SAME) {
                least = misfit;
                Vectors.copy(x, best.x());
            }
        }
        return best;
    }

    /**
     * Fits x to all the measurements. Of its misfit, the residual notices a few wrong pixels, and
     * the miss ignores outliers.
     */
    private double rejoin(float[] x, int guess) {
        float[] used = split.all().used();
        Misfit misfit = fit.refine(x, new AmplitudeLoss(amplitudes(guess), used), split.all());
        return Math.sqrt(misfit.residual(used) * Math.max(misfit.miss(used), exact));
    }

    /** A constraint can make up for missing measurements, but not for pixels that get no light. */
    private double unlitShare() {
        float[] exposure = instrument.exposure(split.all().used());
        double dark = 1e-6 * Vectors.mean(exposure);
        return Math.sqrt(
                (double) IntStream.range(0, exposure.length).filter(i -> exposure[i] < dark).count()
                        / exposure.length);
    }

    /** One of the guesses, with an upper quartile of about 1. */
    private float[] amplitudes(int guess) {
        return amplitudes(guess, new float[instrument.measurements()]);
    }

    private float[] amplitudes(int guess, float[] amplitudes) {
        Vectors.copy(guesses.get(guess % guesses.size()).get(), amplitudes);
        Quantiles quantiles = Quantiles.of(amplitudes, split.fitted().used());
        double typical = Math.max(quantiles.at(0.75), quantiles.spread()) + Double.MIN_NORMAL;
        float perTypical = (float) Math.min(1 / typical, Float.MAX_VALUE);
        Parallel.forStretches(
                amplitudes.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        amplitudes[i] = Math.min(amplitudes[i] * perTypical, 1e9f);
                    }
                });
        return amplitudes;
    }

    private Estimate attempt(int index, int guess) {
        float[] used = split.fitted().used();
        float[] amplitudes = amplitudes(guess);
        float[] x = Noise.white(instrument.objectLength(), problem.random("start", index));
        double residual = 1;
        if (index == 0 && Kaczmarz.suits(instrument, sweep, split.fitted().usedCount())) {
            float[] reached = x.clone();
            Vectors.scale(reached, 1 / (randomAmplitude + 1e-20));
            Kaczmarz steps = new Kaczmarz(sweep, reached);
            steps.ascend(instrument, amplitudes, used, progress);
            residual =
                    steps.descend(
                            new AmplitudeLoss(amplitudes(guess, amplitudes), used),
                            effort.tolerance(),
                            now -> fit.report(reached, now));
            x = residual < Kaczmarz.LOCKED ? reached : x;
        }
        if (!(residual < Kaczmarz.LOCKED)) {
            start(index, amplitudes, x);
        }
        return new Estimate(
                x,
                split.check(
                        residual == 0 && !problem.kind().isConstrained()
                                ? new Misfit(split.fitted(), sweep.amplitudes(x, amplitudes))
                                : fit.refine(
                                        x, new AmplitudeLoss(amplitudes, used), split.fitted())),
                0,
                0);
    }

    /** Turns a random x into a start of the right size. */
    private void start(int index, float[] amplitudes, float[] x) {
        float[] used = split.fitted().used();
        if (index < guesses.size()) {
            SpectralStart.find(instrument, sweep, amplitudes, used, x, progress);
        } else if (index == guesses.size()) {
            // Most specimens are nearer to an empty field than to noise.
            Vectors.scale(x, 0.05);
            Arrays.fill(x, 0, instrument.pixels(), 1);
        }
        toTypicalSize(x);
    }

    private void toTypicalSize(float[] x) {
        Vectors.normalise(x);
        Vectors.scale(
                x, 1 / (Quantiles.of(sweep.amplitudes(x), split.fitted().used()).at(0.75) + 1e-20));
    }
}
