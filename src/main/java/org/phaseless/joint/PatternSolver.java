package org.phaseless.joint;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Response;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Solves one diffraction pattern from many random starts, and averages the best after aligning
 * them. Nothing can be held out of an oversampled pattern, so the evidence is whether independent
 * starts agree.
 */
public final class PatternSolver {
    /** How many of the best starts with each threshold are compared with each other. */
    private static final int COMPARED = 6;

    private static final double[] THRESHOLDS = {0.19, 0, 0.08, 0.16};

    /**
     * How to search.
     *
     * @param shrink whether to use shrink-wrap; null to try with and without
     */
    public record Plan(
            Projections.Rule rule, double beta, int starts, int steps, @Nullable Boolean shrink) {}

    private record Run(Plane object, float[] support, double residual, double threshold) {}

    /** A start, with the others aligned to it and the nearest first. */
    private record Cluster(Run centre, List<Plane> others, double spread) {}

    private final Microscope.Fourier fourier;
    private final Grid grid;
    private final Goal goal;
    private final float[] moduli;
    private final float[] unmeasured;
    private final double unit;
    private final float[] box;

    public PatternSolver(Microscope.Fourier fourier, Measurements image, Goal goal) {
        this.fourier = fourier;
        this.goal = goal;
        grid = fourier.pattern();
        float[] used = image.used().clone();
        image.saturated().stream().forEach(i -> used[i] = 0);
        moduli =
                fourier.nominal()
                        .reordered(
                                Vectors.product(
                                        image.knownResponse()
                                                ? image.values()
                                                : Response.INTENSITY.amplitudes(image.values()),
                                        used),
                                true);
        unit = Quantiles.of(moduli, moduli).at(0.99);
        Vectors.scale(moduli, 1 / unit);
        unmeasured = fourier.nominal().reordered(Vectors.of(used.length, i -> 1 - used[i]), true);
        box =
                grid.paste(
                        new float[grid.size()],
                        0,
                        0,
                        fourier.object(),
                        goal.support().length > 0
                                ? goal.support()
                                : Vectors.filled(fourier.object().size(), 1));
    }

    private boolean isBounded() {
        return Vectors.mean(box) < 1;
    }

    public Solution solve(Plan plan, LongFunction<RandomGenerator> random) {
        AtomicInteger done = new AtomicInteger();
        List<Run> runs =
                Parallel.map(
                        IntStream.range(0, plan.starts).boxed().toList(),
                        index -> {
                            Run run = run(plan, threshold(plan, index), random.apply(index));
                            goal.watch().accept(0.9 * done.incrementAndGet() / plan.starts);
                            return run;
                        });
        // A looser support always fits better, but only a tight one makes independent starts agree.
        Cluster best =
                Parallel.map(
                                runs.stream()
                                        .collect(
                                                Collectors.groupingBy(
                                                        Run::threshold,
                                                        TreeMap::new,
                                                        Collectors.toList()))
                                        .values()
                                        .stream()
                                        .flatMap(group ->
                                                group.stream()
                                                        .sorted(
                                                                Comparator.comparingDouble(
                                                                        Run::residual))
                                                        .limit(COMPARED / 2))
                                        .toList(),
                                run -> cluster(run, runs))
                        .stream()
                        .min(
                                Comparator.comparingDouble(
                                        cluster -> cluster.spread + 2 * cluster.centre.residual))
                        .orElseThrow();

        List<Plane> members =
                Stream.concat(
                                Stream.of(best.centre.object),
                                best.others.stream()
                                        .filter(other ->
                                                Alignment.distance(best.centre.object, other)
                                                        < Math.min(0.6, 1.5 * best.spread + 0.02)))
                        .toList();
        Plane mean = new Plane(grid);
        members.forEach(member -> mean.add(1.0 / members.size(), member));
        Findings findings = new Findings();
        findings.fitted().put("startsAveraged", members.size());
        findings.remarks()
                .add(
                        plan.starts == 1
                                ? "One start gives no evidence."
                                : String.format(
                                        Locale.ROOT,
                                        "Of %d independent starts, the nearest to the best differs"
                                                + " from it by %.0f%%.",
                                        plan.starts,
                                        Math.ceil(100 * best.spread)));
        return finish(mean, best.centre, best.spread, findings);
    }

    private static Cluster cluster(Run centre, List<Run> runs) {
        List<Plane> others =
                runs.stream()
                        .filter(run -> !run.equals(centre))
                        .sorted(
                                Comparator.comparingDouble(run ->
                                        Math.abs(run.threshold - centre.threshold)
                                                + 1e-3 * run.residual))
                        .limit(2 * COMPARED)
                        .map(run -> Alignment.to(centre.object, run.object))
                        .sorted(
                                Comparator.comparingDouble(
                                        other -> Alignment.distance(centre.object, other)))
                        .toList();
        return new Cluster(
                centre,
                others,
                others.isEmpty() ? 0.4 : Alignment.distance(centre.object, others.getFirst()));
    }

    private double threshold(Plan plan, int index) {
        boolean never =
                plan.shrink == null ? goal.support().length > 0 : !plan.shrink && isBounded();
        double threshold = THRESHOLDS[index % THRESHOLDS.length];
        return never
                ? 0
                : threshold == 0 && (plan.shrink != null || !isBounded()) ? 0.21 : threshold;
    }

    private Run run(Plan plan, double threshold, RandomGenerator random) {
        Plane start =
                Plane.phasors(grid, Vectors.of(grid.size(), _ -> random.nextDouble()))
                        .weigh(moduli)
                        .backward()
                        .scale(1 / Math.sqrt(grid.size()));
        Projections run = new Projections(start, box, goal.kind(), moduli, unmeasured);
        if (!isBounded()) {
            run.shrink(Plane.of(grid, Vectors.product(moduli, moduli)).backward(), 1, 0.04);
        }
        run.run(
                plan.rule,
                plan.beta,
                plan.steps - plan.steps / 10,
                threshold,
                goal::checkCancelled);
        run.run(Projections.Rule.ER, 0, plan.steps / 10, 0, goal::checkCancelled);
        Plane object = run.object();
        return new Run(object, run.support(), run.residual(object), threshold);
    }

    private Solution finish(Plane mean, Run best, double disagreement, Findings findings) {
        int[] corner = best.threshold > 0 ? Alignment.corner(mean, fourier.object()) : new int[2];
        Plane placed = new Plane(grid).cutFrom(mean, corner[0], corner[1]);
        float[] support = grid.rolled(best.support, -corner[0], -corner[1]);
        if (best.threshold > 0) {
            // Shrink-wrap clips faint edges, and a rim of a pixel or two gives them back.
            float[] blurred = grid.blurred(support, 1);
            float[] whole =
                    grid.paste(
                            new float[grid.size()],
                            0,
                            0,
                            fourier.object(),
                            Vectors.filled(fourier.object().size(), 1));
            support = Vectors.of(blurred.length, i -> blurred[i] > 0.08 ? whole[i] : 0);
        }
        Projections polish = new Projections(placed, support, goal.kind(), moduli, unmeasured);
        polish.run(
                Projections.Rule.ER, 0, best.residual < 0.03 ? 400 : 30, 0, goal::checkCancelled);
        Plane object = polish.object();
        float[] misfit = polish.misfit(object);
        double residual = Vectors.norm(misfit) / Vectors.norm(moduli);
        findings.fitted().put("supportPixels", (int) Math.round(Vectors.dot(support, support)));
        int[] points =
                Quantiles.sample(misfit.length, ResponsePlot.POINTS, i -> unmeasured[i] == 0);
        ResponsePlot plot =
                ResponsePlot.of(
                        CameraCurve.Kind.INTENSITY,
                        Vectors.of(
                                points.length,
                                i -> Math.pow(unit * (moduli[points[i]] + misfit[points[i]]), 2)),
                        Vectors.of(points.length, i -> Math.pow(unit * moduli[points[i]], 2)),
                        value -> value);
        return new Solution(
                new Plane(fourier.object()).cutFrom(object, 0, 0).scale(unit),
                new float[0],
                fourier.nominal()
                        .reordered(
                                Vectors.of(
                                        misfit.length,
                                        i -> unmeasured[i] > 0 ? Double.NaN : unit * misfit[i]),
                                false),
                residual,
                null,
                Math.max(1.5 * disagreement, 2 * residual),
                plot,
                findings);
    }
}
