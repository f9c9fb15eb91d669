package org.phaseless.method;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.instrument.Sweep;
import org.phaseless.joint.Findings;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Deviation;

/**
 * Solves one image with a generator. It searches the latent space, samples images near the
 * generator's range while it learns the response, and averages them. Real objects never lie in the
 * range, so staying inside it would cap the accuracy at the generator's own.
 */
final class GenerativeSolver {
    private static final double HELD_OUT = 0.1;
    private static final int CHAINS = 4;

    /** A start that is less probable than the best by more than this log factor is dropped. */
    private static final double RIVAL_COST = 8;

    /** A fit inside the range that misses by less has found an image of the generator's own. */
    private static final double IN_RANGE = 0.03;

    /** A miss that is small enough to try no other start. */
    private static final double SETTLED = 0.2;

    /** The noise floor falls between these, so that the chains roam first and settle later. */
    private static final double FIRST_FLOOR = 0.1;

    private static final double LAST_FLOOR = 0.01;

    /** Fractions of the steps: where the check is made, averaging starts, and the floor is last. */
    private static final double CHECK_AT = 0.33;

    private static final double AVERAGE_FROM = 0.55;
    private static final double LAST_FLOOR_AT = 0.7;

    /**
     * Below this miss, the measurements fix the image. The latents, whose steps cost a pass through
     * the generator, then move only now and then. Above it the prior matters, and sampling is
     * longer.
     */
    private static final double EASY = 0.12;

    private static final int EASY_LATENT_EVERY = 4;
    private static final int HARD_STRETCH = 2;

    private record Attempt(Sampler sampler, int leader, Estimate.Check check) {}

    private final Auto effort;
    private final LatentBank bank;
    private final Problem problem;
    private final HoldOut.Split split;
    private final Progress progress;
    private final LatentSearch search;
    private final Sweep sweep;
    private final int steps;

    GenerativeSolver(
            Auto effort, LatentBank bank, HoldOut holdOut, Measurements image, Progress progress) {
        this.effort = effort;
        this.bank = bank;
        this.progress = progress;
        problem = bank.problem();
        split = holdOut.split(image, HELD_OUT);
        search = new LatentSearch(bank, split.fitted(), progress);
        sweep = new Sweep(problem.instrument());
        steps = Math.clamp(effort.iterations(), 10, Integer.MAX_VALUE / HARD_STRETCH);
    }

    /** A quick fit inside the range, on its own: the separate check of a published method. */
    static Estimate witness(
            LatentBank bank, HoldOut holdOut, Measurements image, Progress progress) {
        HoldOut.Split split = holdOut.split(image, HELD_OUT);
        return inRange(
                new RangeFit(
                        bank,
                        starts(new LatentSearch(bank, split.fitted(), progress).run(0)),
                        split.fitted(),
                        progress),
                split);
    }

    private static List<float[]> starts(List<LatentSearch.Candidate> found) {
        LatentSearch.Candidate best = found.getFirst();
        return found.stream()
                .limit(CHAINS)
                .map(rival -> rival.cost() < best.cost() + RIVAL_COST ? rival.z() : best.z())
                .toList();
    }

    /** The first image of a fit. Others that fit as well, yet look different, make it ambiguous. */
    private static Estimate inRange(RangeFit fit, HoldOut.Split split) {
        float[][] amplitudes = fit.amplitudes();
        float[][] images = fit.images();
        Estimate.Check check = split.check(amplitudes[0]);
        double ambiguity = 0;
        for (int row = 1; row < images.length; row++) {
            double distance = Vectors.directionError(images[0], images[row], false);
            if (distance > Estimate.Check.GOOD
                    && split.check(amplitudes[row]).miss() < Estimate.Check.GOOD / 2) {
                ambiguity = Math.max(ambiguity, distance);
            }
        }
        return new Estimate(images[0].clone(), check, 0, ambiguity);
    }

    Estimate solve() {
        List<float[]> starts = starts(search.run(0));
        RangeFit fit = new RangeFit(bank, starts, split.fitted(), progress);
        Estimate inRange = inRange(fit, split);
        if (inRange.check().miss() < IN_RANGE && inRange.ambiguity() == 0) {
            fit.converge(split.all());
            return polish(new Estimate(fit.images()[0], inRange.check(), 0, 0));
        }
        progress.reach(0.3);
        Deviation deviation = bank.generator().deviation(fit.drawn(), inRange.check().miss());
        Attempt best = attempt(deviation, starts, 0);
        for (int index = 1; index < effort.restarts() && best.check.miss() > SETTLED; index++) {
            Attempt next = attempt(deviation, starts(search.run(index)), index);
            best = next.check.miss() < best.check.miss() ? next : best;
        }
        if (inRange.check().miss() < 0.7 * best.check.miss() && inRange.check().miss() < SETTLED) {
            fit.converge(split.all());
            return polish(new Estimate(fit.images()[0], inRange.check(), 0, inRange.ambiguity()));
        }
        return polish(finish(best));
    }

    /** Samples without the held-out measurements, as far as the check. */
    private Attempt attempt(Deviation deviation, List<float[]> starts, int index) {
        Sampler sampler =
                new Sampler(
                        bank, deviation, starts, split.fitted(), problem.random("sample", index));
        SampleMean mean = sample(sampler, 0, 0.6 * CHECK_AT, CHECK_AT, steps, 1);
        List<Double> misses =
                Arrays.stream(mean.perChain())
                        .map(x -> split.check(sweep.amplitudes(x)).miss())
                        .toList();
        int leader = misses.indexOf(Collections.min(misses));
        return new Attempt(sampler, leader, split.check(sweep.amplitudes(mean.around(leader))));
    }

    private Estimate finish(Attempt attempt) {
        if (!isOverdetermined()) {
            attempt.sampler.use(split.all().used());
        }
        boolean easy = attempt.check.miss() < EASY;
        SampleMean samples =
                sample(
                        attempt.sampler,
                        CHECK_AT,
                        AVERAGE_FROM,
                        1,
                        easy ? steps : HARD_STRETCH * steps,
                        easy ? EASY_LATENT_EVERY : 1);
        float[] mean = samples.around(attempt.leader);
        // The mean of unit vectors is the shorter, the more they differ.
        double spread = Math.sqrt(Math.max(0, 1 - Vectors.dot(mean, mean)));
        return new Estimate(
                mean,
                isOverdetermined() ? split.check(sweep.amplitudes(mean)) : attempt.check,
                0,
                spread,
                samples.deviations(mean),
                null,
                new Findings());
    }

    /** Runs the steps between two fractions of the whole, and averages from a third on. */
    private SampleMean sample(
            Sampler sampler,
            double from,
            double averageFrom,
            double to,
            int whole,
            int latentEvery) {
        SampleMean mean = new SampleMean(CHAINS, bank.generator().pixels());
        for (int step = (int) (from * whole); step < (int) (to * whole); step++) {
            progress.reach(0.3 + 0.65 * step / whole);
            double floor =
                    FIRST_FLOOR
                            * Math.pow(
                                    LAST_FLOOR / FIRST_FLOOR,
                                    Math.min(1, step / (LAST_FLOOR_AT * whole)));
            float[][] images = sampler.step(floor, step % latentEvery == 0);
            progress.show(problem, () -> images[0], Double.NaN);
            if (step >= (int) (averageFrom * whole)) {
                mean.add(images);
            }
        }
        return mean;
    }

    private boolean isOverdetermined() {
        return split.fitted().usedCount() >= problem.instrument().pixels();
    }

    /** With enough measurements the prior can be dropped, if the held-out ones then fit better. */
    private Estimate polish(Estimate estimate) {
        if (!isOverdetermined()) {
            return estimate;
        }
        AmplitudeFit fit = new AmplitudeFit(effort, problem, sweep, split.all(), progress);
        float[] x = estimate.x().clone();
        Misfit misfit =
                fit.refine(
                        x,
                        new Misfit(split.fitted(), sweep.amplitudes(x)).nextLoss(),
                        split.fitted());
        Estimate.Check check = split.check(misfit);
        if (check.miss() >= estimate.check().miss()) {
            return estimate;
        }
        fit.refine(x, new Misfit(split.all(), sweep.amplitudes(x)).nextLoss(), split.all());
        return new Estimate(x, check, 0, estimate.ambiguity());
    }
}
