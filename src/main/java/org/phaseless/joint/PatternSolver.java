package org.phaseless.joint;
import org.phaseless.detector.Measurements;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.phaseless.detector.CameraCurve;
import java.util.Comparator;
import org.phaseless.math.Grid;
import java.util.stream.IntStream;
import java.util.List;
import java.util.Locale;
import org.phaseless.instrument.Microscope;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import java.util.random.RandomGenerator;
import org.phaseless.detector.Response;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.math.Vectors;
import java.util.function.LongFunction;

/**
 * Solves one diffraction pattern from many random starts, and averages the best after aligning them. Nothing can be held
 * out of an oversampled pattern, so the evidence is whether independent starts agree.
 */
public final class PatternSolver {
    /** Starts whose score is within this factor of the best are averaged. */
    private static final double RIVAL = 1.25;

    private static final double[] THRESHOLDS = {0.1, 0, 0.17, 0.06};

    /**
     * How to search.
     *
     * @param shrink whether to use shrink-wrap; null to try with and without
     */
    public record Plan(Projections.Rule rule, double beta, int starts, int steps, @Nullable Boolean shrink) {}

    private record Run(Plane object, float[] support, double score, boolean shrunk) {}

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
        moduli = fourier.nominal().reordered(Vectors.product(image.knownResponse() ? image.values() : Response.INTENSITY.amplitudes(image.values()), used), true);
        unit = Quantiles.of(moduli, moduli).at(0.99);
        Vectors.scale(moduli, 1 / unit);
        unmeasured = fourier.nominal().reordered(Vectors.of(used.length, i -> 1 - used[i]), true);
        box = grid.paste(new float[grid.size()], 0, 0, fourier.object(), goal.support().length > 0 ? goal.support() : Vectors.filled(fourier.object().size(), 1));
    }

    private boolean isBounded() { return Vectors.mean(box) < 1; }

    public Solution solve(Plan plan, LongFunction<RandomGenerator> random) {
        AtomicInteger done = new AtomicInteger();
        List<Run> runs = Parallel.map(IntStream.range(0, plan.starts).boxed().toList(), index -> {
            Run run = run(plan, threshold(plan, index), random.apply(index));
            goal.watch().accept(0.9 * done.incrementAndGet() / plan.starts);
            return run;
        }).stream().sorted(Comparator.comparingDouble(Run::score)).toList();
        Run best = runs.getFirst();
        List<Plane> aligned = Parallel.map(runs, run -> Alignment.to(best.object, run.object));
        double[] distances = aligned.stream().skip(1).mapToDouble(other -> Alignment.distance(best.object, other)).sorted().toArray();
        double disagreement = distances.length == 0 ? 0.4 : distances[Math.min(distances.length - 1, distances.length / 8)];
        Plane mean = new Plane(grid);
        int[] members = IntStream.range(0, runs.size()).filter(i -> i == 0 || (runs.get(i).score < RIVAL * best.score && Alignment.distance(best.object, aligned.get(i)) < 1.5 * disagreement + 0.02)).toArray();
        Arrays.stream(members).forEach(i -> mean.add(1.0 / members.length, aligned.get(i)));
        Findings findings = new Findings();
        findings.fitted().put("startsAveraged", members.length);
        findings.remarks().add(distances.length == 0 ? "One start gives no evidence." : String.format(Locale.ROOT, "Of %d independent starts, %d agree with the best to within %.0f%%.", plan.starts, 1 + distances.length / 8, Math.ceil(100 * disagreement)));
        return finish(mean, best, disagreement, findings);
    }

    private double threshold(Plan plan, int index) {
        boolean never = plan.shrink == null ? goal.support().length > 0 : !plan.shrink && isBounded();
        double threshold = THRESHOLDS[index % THRESHOLDS.length];
        return never ? 0 : threshold == 0 && (plan.shrink != null || !isBounded()) ? 0.13 : threshold;
    }

    private Run run(Plan plan, double threshold, RandomGenerator random) {
        Plane start = Plane.phasors(grid, Vectors.of(grid.size(), _ -> random.nextDouble())).weigh(moduli).backward().scale(1 / Math.sqrt(grid.size()));
        Projections run = new Projections(start, box, goal.kind(), moduli, unmeasured);
        if (!isBounded()) {
            run.shrink(Plane.of(grid, Vectors.product(moduli, moduli)).backward(), 1, 0.04);
        }
        run.run(plan.rule, plan.beta, plan.steps - plan.steps / 10, threshold, goal::checkCancelled);
        run.run(Projections.Rule.ER, 0, plan.steps / 10, 0, goal::checkCancelled);
        Plane object = run.object();
        // A looser support always fits better, so the residual is judged against the freedom that is left.
        double freedom = (goal.kind().isComplex() ? 2 : 1) * Vectors.mean(run.support()) / (1 - Vectors.mean(unmeasured));
        return new Run(object, run.support(), (run.residual(object) + 1e-4) / Math.pow(Math.max(0.02, 1 - freedom), threshold > 0 ? 2 : 1), threshold > 0);
    }

    private Solution finish(Plane mean, Run best, double disagreement, Findings findings) {
        int[] corner = best.shrunk ? Alignment.corner(mean, fourier.object()) : new int[2];
        Plane placed = new Plane(grid).cutFrom(mean, corner[0], corner[1]);
        float[] support = grid.rolled(best.support, -corner[0], -corner[1]);
        if (best.shrunk) {
            // Shrink-wrap clips faint edges, and a rim of a pixel or two gives them back.
            float[] blurred = grid.blurred(support, 1);
            float[] whole = grid.paste(new float[grid.size()], 0, 0, fourier.object(), Vectors.filled(fourier.object().size(), 1));
            support = Vectors.of(blurred.length, i -> blurred[i] > 0.08 ? whole[i] : 0);
        }
        Projections polish = new Projections(placed, support, goal.kind(), moduli, unmeasured);
        polish.run(Projections.Rule.ER, 0, best.score < 0.03 ? 400 : 30, 0, goal::checkCancelled);
        Plane object = polish.object();
        float[] misfit = polish.misfit(object);
        double residual = Vectors.norm(misfit) / Vectors.norm(moduli);
        findings.fitted().put("supportPixels", (int) Math.round(Vectors.dot(support, support)));
        int[] points = Quantiles.sample(misfit.length, ResponsePlot.POINTS, i -> unmeasured[i] == 0);
        ResponsePlot plot = ResponsePlot.of(CameraCurve.Kind.INTENSITY, Vectors.of(points.length, i -> Math.pow(unit * (moduli[points[i]] + misfit[points[i]]), 2)), Vectors.of(points.length, i -> Math.pow(unit * moduli[points[i]], 2)), value -> value);
        return new Solution(new Plane(fourier.object()).cutFrom(object, 0, 0).scale(unit), new float[0], fourier.nominal().reordered(Vectors.of(misfit.length, i -> unmeasured[i] > 0 ? Double.NaN : unit * misfit[i]), false), residual, null, Math.max(1.5 * disagreement, 2 * residual), plot, findings);
    }
}
