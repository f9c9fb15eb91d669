package org.phaseless.method;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.Measurements;
import org.phaseless.instrument.Modes;
import org.phaseless.instrument.Sweep;
import org.phaseless.joint.Findings;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.option.Option;
import org.phaseless.option.Schema;
import org.phaseless.option.StartChoice;

/** The loop that the methods without a generator share, with its options. */
public record Descent(
        @Option(
                        help =
                                "Runs, of which the one that fits best is kept. All but the first"
                                        + " start at random",
                        initial = "1",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(help = "Most steps in a run", initial = "3000", min = 1, advanced = true)
                int iterations,
        @Option(
                        help = "Relative residual at which a run stops",
                        initial = "0.00001",
                        min = 0,
                        max = 1,
                        advanced = true)
                double tolerance) {
    private static final double HELD_OUT = 0.02;

    /** A run has stalled once so many steps have found no better fit. */
    private static final int PATIENCE = 200;

    private record Run(float[] x, double residual, int steps) {}

    void check(Method method, Problem problem) {
        problem.prior().requireNone(Schema.key(method.getClass()), false);
    }

    /**
     * A method sees all the measurements, as published. Its verdict comes from a second run, which
     * does not.
     */
    List<Estimate> solve(
            Problem problem,
            List<Measurements> images,
            Progress progress,
            StartChoice.Kind usual,
            Iteration.Factory method) {
        HoldOut holdOut = new HoldOut(problem);
        return Parallel.map(
                images,
                image -> {
                    float[] amplitudes =
                            ResponseGuesses.of(image, holdOut.reference()).getFirst().get();
                    return checked(
                            problem,
                            holdOut.split(image, HELD_OUT),
                            progress.part(1.0 / images.size()),
                            (used, part, findings) -> {
                                Run best =
                                        IntStream.range(0, restarts)
                                                .mapToObj(index ->
                                                        run(
                                                                new Quadratics(
                                                                        problem, amplitudes, used),
                                                                problem,
                                                                index == 0 ? usual : null,
                                                                index,
                                                                method,
                                                                part.part(1.0 / restarts)))
                                                .min(Comparator.comparingDouble(Run::residual))
                                                .orElseThrow();
                                findings.fitted().put("iterations", best.steps);
                                return Modes.joined(problem.instrument(), best.x);
                            });
                });
    }

    /** Fits the measurements that are marked. */
    @FunctionalInterface
    interface Fit {
        float[] of(float[] used, Progress progress, Findings findings);
    }

    static Estimate checked(Problem problem, HoldOut.Split split, Progress progress, Fit fit) {
        Findings findings = new Findings();
        float[] x = fit.of(split.all().used(), progress.part(0.5), findings);
        if (!problem.search().checks() || !Vectors.isFinite(x)) {
            return Estimate.unchecked(x, findings);
        }
        float[] witness =
                split.count() == 0
                        ? x
                        : fit.of(
                                split.fitted().used(), progress.part(0.5).hidden(), new Findings());
        if (!Vectors.isFinite(witness)) {
            return Estimate.unchecked(x, findings);
        }
        float[] predicted = problem.instrument().amplitudes(witness);
        double distance =
                problem.instrument() instanceof Modes
                        ? Vectors.directionError(
                                problem.instrument().amplitudes(x), predicted, false)
                        : Vectors.directionError(x, witness, problem.kind().isComplex());
        if (!Modes.one(problem.instrument()).mixes()) {
            findings.doubts()
                    .add(
                            "But the matrix is far from random, so another object may fit as well:"
                                    + " the default method checks that.");
        }
        problem.kind().orient(x);
        double unseen =
                problem.prior().sparse()
                                || problem.kind().isConstrained()
                                || problem.instrument() instanceof Modes
                        ? 0
                        : RankProbe.unseenShare(
                                problem,
                                new Sweep(problem.instrument()),
                                split.all().used(),
                                Estimate.Check.GOOD / 2,
                                40,
                                progress);
        return new Estimate(
                x, split.check(predicted), distance, unseen, new float[0], null, findings);
    }

    private Run run(
            Quadratics system,
            Problem problem,
            StartChoice.@Nullable Kind usual,
            int index,
            Iteration.Factory method,
            Progress progress) {
        RandomGenerator random = problem.random("start", index);
        float[] x =
                usual == null
                        ? Starts.random(system, random)
                        : Starts.of(problem.search().start(), usual, system, random, progress);
        Iteration iteration = method.begin(system, x, random);
        double least = Double.POSITIVE_INFINITY;
        int steps = 0;
        progress.show(problem, () -> Modes.joined(problem.instrument(), x), 1);
        for (int since = 0;
                steps < iterations && since < PATIENCE && least > tolerance && Vectors.isFinite(x);
                since++) {
            iteration.step();
            double residual = system.residual();
            since = residual < 0.9999 * least ? 0 : since;
            least = Math.min(least, residual);
            progress.reach(
                    Math.min(
                            0.99,
                            Math.max(
                                    (double) ++steps / iterations,
                                    Math.log(least) / Math.log(tolerance + 1e-9))));
            progress.show(problem, () -> Modes.joined(problem.instrument(), x), residual);
        }
        system.amplitudes(system.fields(x));
        return new Run(
                x,
                Double.isFinite(system.residual()) ? system.residual() : Double.POSITIVE_INFINITY,
                steps);
    }

    /** The default method's iteration for several modes: L-BFGS on the smoothed amplitudes. */
    static Iteration quasiNewton(Quadratics system, float[] x, RandomGenerator random) {
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) -> {
                            float[] u = system.fields(at);
                            float[] t = system.amplitudes(u);
                            Vectors.copy(
                                    system.gradient(
                                            u,
                                            t,
                                            (model, b) ->
                                                    1
                                                            - b
                                                                    * Math.sqrt(
                                                                            1.25
                                                                                    / (model * model
                                                                                            + b * b
                                                                                                    / 4
                                                                                            + 1e-20))),
                                    gradient);
                            return system.mean(
                                            t,
                                            (model, b) ->
                                                    Math.pow(
                                                            Math.sqrt(model * model + b * b / 4)
                                                                    - b * Math.sqrt(1.25),
                                                            2))
                                    / 2;
                        },
                        x,
                        1,
                        10);
        AtomicBoolean moving = new AtomicBoolean(true);
        return () -> moving.set(moving.get() && search.step());
    }
}
