package org.phaseless.method;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.RankLoss;
import org.phaseless.math.Vectors;
import org.phaseless.prior.UnitImages;

/**
 * Searches a generator's range for one image, on the ranks of its measurements. Many draws take a
 * few Adam steps, and ever fewer of the best take more.
 */
final class LatentSearch {
    private static final double RATE = 0.15;

    /** How many candidates are kept for a stage, and their Adam steps. */
    private record Stage(int candidates, int steps) {}

    private static final List<Stage> STAGES =
            List.of(new Stage(32, 12), new Stage(16, 20), new Stage(8, 20));

    /** A latent vector, and its negative log-posterior. */
    record Candidate(float[] z, double cost) {}

    private final LatentBank bank;
    private final RankLoss loss;
    private final IntFunction<float[]> draws;
    private final Progress progress;

    LatentSearch(LatentBank bank, Measurements measurements, Progress progress) {
        this.bank = bank;
        this.progress = progress;
        loss = new RankLoss(measurements, bank.reference());
        draws = bank.ranked(measurements);
    }

    /** The best candidates, best first. Each attempt starts from the next best draws. */
    List<Candidate> run(int attempt) {
        int first = attempt * STAGES.getFirst().candidates;
        List<Candidate> candidates =
                IntStream.range(first, first + STAGES.getFirst().candidates)
                        .mapToObj(i -> new Candidate(draws.apply(i).clone(), 0))
                        .toList();
        for (Stage stage : STAGES) {
            candidates =
                    candidates.stream()
                            .limit(stage.candidates)
                            .gather(Gatherers.windowFixed(bank.generator().engine().largestBatch()))
                            .flatMap(batch -> descend(batch, stage.steps).stream())
                            .sorted(Comparator.comparingDouble(Candidate::cost))
                            .toList();
        }
        return candidates;
    }

    private List<Candidate> descend(List<Candidate> batch, int steps) {
        float[][] z = batch.stream().map(Candidate::z).toArray(float[][]::new);
        FieldBatch fields = new FieldBatch(bank.problem().instrument(), z.length);
        float[][] images =
                new UnitImages(bank.generator(), z.length)
                        .descend(
                                z,
                                steps,
                                RATE,
                                1,
                                (x, gradient) -> {
                                    progress.checkCancelled();
                                    fields.derivative(
                                            x, (_, t, pull) -> loss.evaluate(t, pull), gradient);
                                });
        float[][] amplitudes = fields.amplitudes(images);
        return IntStream.range(0, z.length)
                .mapToObj(row ->
                        new Candidate(
                                z[row],
                                loss.evaluate(amplitudes[row], null)
                                        + Vectors.dot(z[row], z[row]) / 2))
                .toList();
    }
}
