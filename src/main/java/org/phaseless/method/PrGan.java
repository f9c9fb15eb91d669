package org.phaseless.method;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/** Descends on |y - c |A G(z)||^2 in z, with the best scale c at each step. */
@Named(
        key = "prgan",
        summary =
                "prGAN (Shamshad and Ahmed, 2018): gradient descent in the latent space on the"
                        + " amplitudes' misfit. It takes the values as amplitudes, and needs a"
                        + " generator.")
public record PrGan(
        @Option(
                        help = "Independent runs, of which the best is kept",
                        initial = "10",
                        min = 1,
                        max = 10_000,
                        advanced = true)
                int restarts,
        @Option(help = "Adam steps in a run", initial = "1000", min = 1, advanced = true)
                int iterations,
        @Option(help = "Adam's learning rate", initial = "0.1", min = 0, max = 100, advanced = true)
                double stepSize)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.needGenerator(this);
        problem.search().refuse("'prgan'", true);
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        Witnesses witnesses = new Witnesses(problem, images, progress);
        Generator generator = witnesses.generator();
        return Parallel.map(
                IntStream.range(0, images.size()).boxed().toList(),
                i -> {
                    float[] y = Vectors.product(images.get(i).values(), images.get(i).used());
                    Vectors.normalise(y);
                    Progress part = progress.part(0.95 / images.size());
                    float[] best =
                            Arrays.stream(
                                            generator.drawLatents(
                                                    restarts, problem.random("restart", 0)))
                                    .gather(
                                            Gatherers.windowFixed(
                                                    generator.engine().largestBatch()))
                                    .flatMap(z ->
                                            Arrays.stream(
                                                    descend(
                                                            problem,
                                                            generator,
                                                            z.toArray(float[][]::new),
                                                            y,
                                                            images.get(i).used(),
                                                            part)))
                                    .min(
                                            Comparator.comparingDouble(x ->
                                                    Vectors.directionError(
                                                            Vectors.product(
                                                                    problem.instrument()
                                                                            .amplitudes(x),
                                                                    images.get(i).used()),
                                                            y,
                                                            false)))
                                    .orElseThrow();
                    part.reach(1);
                    return witnesses.judge(i, best);
                });
    }

    private float[][] descend(
            Problem problem,
            Generator generator,
            float[][] z,
            float[] y,
            float[] used,
            Progress progress) {
        FieldBatch fields = new FieldBatch(problem.instrument(), z.length);
        return new UnitImages(generator, z.length)
                .descend(
                        z,
                        iterations,
                        stepSize,
                        0,
                        (x, gradient) -> {
                            progress.checkCancelled();
                            fields.derivative(
                                    x,
                                    (_, t, pull) -> {
                                        double scale =
                                                Vectors.dot(t, y)
                                                        / (Vectors.dot(Vectors.product(t, used), t)
                                                                + 1e-30);
                                        for (int k = 0; k < t.length; k++) {
                                            pull[k] =
                                                    (float)
                                                            (used[k]
                                                                    * scale
                                                                    * (scale
                                                                            - y[k]
                                                                                    / (t[k]
                                                                                            + 1e-20)));
                                        }
                                    },
                                    gradient);
                        });
    }
}
