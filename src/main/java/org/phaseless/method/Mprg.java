package org.phaseless.method;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/**
 * Algorithm 1 of Liu, Wang and Liu (2022), "Misspecified Phase Retrieval with Generative Priors".
 * It sees all the measurements, as published, so its verdict comes from a separate fit that does
 * not. Of its restarts it keeps the one whose amplitudes correlate best with the measurements.
 */
@Named(
        key = "mprg",
        summary =
                "Algorithm 1 of Liu, Wang and Liu (2022): projected power steps, then projected"
                        + " gradient steps that need no knowledge of the response. It needs a"
                        + " generator.")
public record Mprg(
        @Option(
                        help = "Independent runs, of which the best is kept",
                        initial = "10",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(
                        help = "Steps in all, T1 + T2. The first two fifths are power steps",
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
                double projectionRate)
        implements Method {

    @Override
    public void checkApplies(Problem problem) {
        generatorOf(problem);
    }

    private static Generator generatorOf(Problem problem) {
        Generator generator = problem.generator();
        if (generator == null) {
            throw new BadInputException(
                    "The method 'mprg' needs a generator; give the option 'prior', such as digits"
                            + " or a SavedModel's folder.");
        }
        return generator;
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        Generator generator = generatorOf(problem);
        List<MprgRun> runs = new ArrayList<>();
        for (MprgRun.Data data :
                Parallel.map(images, image -> MprgRun.Data.of(problem.instrument(), image))) {
            for (int restart = 0; restart < restarts; restart++) {
                runs.add(new MprgRun(data, problem.random("restart", restart)));
            }
        }
        Parallel.map(
                batches(runs, generator.engine()),
                batch -> run(batch, problem, progress.part(0.95 * batch.size() / runs.size())));

        HoldOut holdOut = new HoldOut(problem);
        LatentBank bank = new LatentBank(problem, generator, progress);
        return Parallel.map(
                IntStream.range(0, images.size()).boxed().toList(),
                i -> {
                    float[] x =
                            Collections.max(
                                            runs.subList(i * restarts, (i + 1) * restarts),
                                            Comparator.comparingDouble(MprgRun::correlation))
                                    .x();
                    Estimate witness =
                            bank.qualify(
                                    GenerativeSolver.witness(
                                            bank, holdOut, images.get(i), progress));
                    progress.part(0.05 / images.size()).reach(1);
                    return new Estimate(
                            x,
                            witness.check(),
                            Vectors.directionError(x, witness.x(), false),
                            witness.ambiguity());
                });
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
        Generator generator = generatorOf(problem);
        FieldBatch fields = new FieldBatch(problem.instrument(), batch.size());
        UnitImages range = new UnitImages(generator, batch.size());
        float[][] x = batch.stream().map(MprgRun::x).toArray(float[][]::new);
        float[][] targets = new float[batch.size()][generator.pixels()];
        UnitImages.Cost distance = UnitImages.distanceTo(targets);
        for (int step = 0; step < iterations; step++) {
            boolean power = 5L * step < 2L * iterations;
            fields.derivative(x, (row, t, pull) -> batch.get(row).weigh(power, t, pull), targets);
            float[][] z = new float[batch.size()][];
            for (int row = 0; row < z.length; row++) {
                batch.get(row).completeStep(power, targets[row]);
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
        }
        float[][] amplitudes = fields.amplitudes(x);
        for (int row = 0; row < x.length; row++) {
            batch.get(row).score(amplitudes[row]);
        }
        return batch;
    }
}
