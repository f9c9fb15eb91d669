package org.phaseless.method;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;
import org.phaseless.option.Option;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/**
 * The loop and the options of the methods that project onto a generator's range. Of the restarts,
 * the one whose amplitudes correlate best with the measurements is kept.
 */
public record ProjectedSteps(
        @Option(
                        help = "Independent runs, of which the best is kept",
                        initial = "10",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(
                        help = "Steps in all, T1 + T2. The first two fifths are of the first kind",
                        initial = "50",
                        min = 1,
                        advanced = true)
                int iterations,
        @Option(
                        help = "Adam steps in each projection onto the generator's range",
                        initial = "120",
                        min = 1,
                        advanced = true)
                int projectionSteps,
        @Option(
                        help = "Adam's learning rate in a projection",
                        initial = "0.1",
                        min = 0,
                        max = 100,
                        advanced = true)
                double projectionRate) {
    List<Estimate> solve(
            MprgRun.Schedule schedule,
            Problem problem,
            List<Measurements> images,
            Progress progress) {
        Witnesses witnesses = new Witnesses(problem, images, progress);
        List<MprgRun> runs = new ArrayList<>();
        for (MprgRun.Data data :
                Parallel.map(
                        IntStream.range(0, images.size()).boxed().toList(),
                        i ->
                                MprgRun.Data.of(
                                        problem, images.get(i), witnesses.sign(i), progress))) {
            for (int restart = 0; restart < restarts; restart++) {
                runs.add(new MprgRun(data, schedule, problem.random("restart", restart)));
            }
        }
        Parallel.map(
                batches(runs, witnesses.generator().engine()),
                batch ->
                        run(
                                batch,
                                problem,
                                (batch.contains(runs.getFirst()) ? progress : progress.hidden())
                                        .part(0.95 * batch.size() / runs.size())));
        return IntStream.range(0, images.size())
                .mapToObj(i ->
                        witnesses.judge(
                                i,
                                Collections.max(
                                                runs.subList(i * restarts, (i + 1) * restarts),
                                                Comparator.comparingDouble(MprgRun::correlation))
                                        .x()))
                .toList();
    }

    /** Equal batches for all threads, across images where the engine's results allow it. */
    private List<List<MprgRun>> batches(List<MprgRun> runs, Engine engine) {
        if (!engine.rowsAreIndependent()) {
            return windows(runs, restarts).stream()
                    .flatMap(image -> windows(image, engine.largestBatch()).stream())
                    .toList();
        }
        int rounds = Math.ceilDiv(runs.size(), engine.largestBatch() * Parallel.threads());
        int size = Math.ceilDiv(runs.size(), rounds * Parallel.threads());
        return windows(runs, size < 8 ? size : Math.ceilDiv(size, 4) * 4);
    }

    private static List<List<MprgRun>> windows(List<MprgRun> runs, int size) {
        return runs.stream().gather(Gatherers.windowFixed(size)).toList();
    }

    private List<MprgRun> run(List<MprgRun> batch, Problem problem, Progress progress) {
        Generator generator = Objects.requireNonNull(problem.generator());
        FieldBatch fields = new FieldBatch(problem.instrument(), batch.size());
        UnitImages range = new UnitImages(generator, batch.size());
        float[][] x = batch.stream().map(MprgRun::x).toArray(float[][]::new);
        float[][] targets = new float[batch.size()][generator.pixels()];
        UnitImages.Cost distance = UnitImages.distanceTo(targets);
        for (int step = 0; step < iterations; step++) {
            boolean early = 5L * step < 2L * iterations;
            fields.derivative(x, (row, t, pull) -> batch.get(row).weigh(early, t, pull), targets);
            float[][] z = new float[batch.size()][];
            for (int row = 0; row < z.length; row++) {
                batch.get(row).completeStep(early, targets[row]);
                z[row] = batch.get(row).freshLatent(generator);
            }
            float[][] projected =
                    range.descend(
                            z,
                            projectionSteps,
                            projectionRate,
                            0,
                            (images, gradient) -> {
                                progress.checkCancelled();
                                distance.gradient(images, gradient);
                            });
            for (int row = 0; row < z.length; row++) {
                Vectors.copy(projected[row], x[row]);
            }
            progress.reach((step + 1.0) / iterations);
            progress.show(problem, () -> x[0], Double.NaN);
        }
        float[][] amplitudes = fields.amplitudes(x);
        for (int row = 0; row < x.length; row++) {
            batch.get(row).score(amplitudes[row]);
        }
        return batch;
    }
}
