package org.phaseless.method;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.network.DenseWeights;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/** Runs {@link MessagePassing} from several starts, and keeps the one whose amplitudes fit best. */
@Named(
        key = "amp",
        summary =
                "Multi-layer approximate message passing (Aubin and others, 2020). It takes the"
                        + " values as amplitudes, and needs a real matrix and a generator of dense"
                        + " layers and ReLUs; its theory is for random weights.")
public record Amp(
        @Option(
                        help = "Independent runs, of which the best is kept",
                        initial = "10",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(help = "Steps in a run", initial = "200", min = 1, advanced = true) int iterations,
        @Option(
                        help = "The share of the old messages that a step keeps",
                        initial = "0.7",
                        min = 0,
                        max = 1,
                        advanced = true)
                double damping)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.search().refuse("'amp'", true);
        if (problem.needGenerator(this).denseLayers().isEmpty()
                || problem.instrument().hasComplexField()) {
            throw new BadInputException(
                    "The method 'amp' needs a real matrix, and a generator of dense layers with a"
                            + " ReLU after each but the last.");
        }
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        Witnesses witnesses = new Witnesses(problem, images, progress);
        Generator generator = witnesses.generator();
        List<DenseWeights> layers = generator.denseLayers();
        UnitImages draws = new UnitImages(generator, 16);
        draws.of(generator.drawLatents(16, problem.random("bank", 0)));
        double norm =
                IntStream.range(0, 16)
                        .mapToDouble(row -> Vectors.norm(draws.drawn(row)))
                        .average()
                        .orElseThrow();
        return Parallel.map(
                IntStream.range(0, images.size()).boxed().toList(),
                i -> {
                    Quadratics system =
                            new Quadratics(problem, images.get(i).values(), images.get(i).used());
                    Progress part = progress.part(0.95 / images.size());
                    return witnesses.judge(
                            i,
                            IntStream.range(0, restarts)
                                    .mapToObj(restart -> {
                                        MessagePassing run =
                                                new MessagePassing(
                                                        layers,
                                                        generator.ending(),
                                                        system,
                                                        norm,
                                                        damping,
                                                        problem.random("restart", restart));
                                        for (int step = 0; step < iterations; step++) {
                                            run.step();
                                            part.reach(
                                                    (restart + (step + 1.0) / iterations)
                                                            / restarts);
                                        }
                                        return run.image();
                                    })
                                    .min(
                                            Comparator.comparingDouble(x ->
                                                    Vectors.isFinite(x)
                                                            ? Vectors.directionError(
                                                                    Vectors.product(
                                                                            system.amplitudes(
                                                                                    system.fields(
                                                                                            x)),
                                                                            system.used()),
                                                                    system.measured(),
                                                                    false)
                                                            : 2))
                                    .orElseThrow());
                });
    }
}
