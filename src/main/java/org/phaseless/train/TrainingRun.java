package org.phaseless.train;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.JobFailedException;
import org.phaseless.Monitor;
import org.phaseless.network.EngineChoice;
import org.phaseless.option.Schema;
import org.phaseless.prior.Deviation;
import org.phaseless.prior.Generator;
import org.phaseless.prior.PriorCard;

/**
 * The loop of a training. It validates twenty times, and each time saves the best weights and what
 * it needs to resume.
 */
record TrainingRun(
        Trainer budget,
        Learner network,
        Examples examples,
        PriorFolder folder,
        Map<String, Object> facts,
        Monitor monitor) {
    private static final int VALIDATIONS = 20;

    void run(RandomGenerator seeded) {
        PriorFolder.State state =
                folder.resumed()
                        .orElseGet(() ->
                                new PriorFolder.State(
                                        0,
                                        0,
                                        Double.POSITIVE_INFINITY,
                                        network.weights(),
                                        network.weights()));
        network.load(state.latest());
        RandomGenerator random = new SplittableRandom(seeded.nextLong() + state.steps());
        long start = System.nanoTime();
        double first = state.done();
        String stage = "Training";
        double done = first;
        for (long step = state.steps() + 1; done < 1; step++) {
            monitor.checkCancelled();
            network.step(examples.batches().apply(random), done, random);
            double before = done;
            Integer epochs = budget.epochs();
            done =
                    epochs != null
                            ? (double) step / examples.perEpoch() / epochs
                            : first + (System.nanoTime() - start) / (60e9 * budget.minutes());
            if ((int) (done * VALIDATIONS) > (int) (before * VALIDATIONS) || done >= 1) {
                Learner.Evaluation check = network.evaluate(examples.validation());
                stage =
                        String.format(
                                Locale.ROOT,
                                "Training on the %s, validation loss %.4g",
                                check.device().toUpperCase(Locale.ROOT),
                                check.loss());
                state = validated(state, check, step, done);
            }
            monitor.progress(Math.min(done, 1), stage);
        }
        finish(state, random);
    }

    private PriorFolder.State validated(
            PriorFolder.State last, Learner.Evaluation check, long step, double done) {
        if (!Double.isFinite(check.loss())) {
            throw new JobFailedException(
                    "Training diverged; "
                            + (last.steps() == 0
                                    ? "no model was kept."
                                    : "the best model so far is in " + folder.path() + "."));
        }
        List<float[]> weights = network.weights();
        PriorFolder.State state =
                new PriorFolder.State(
                        done,
                        step,
                        Math.min(last.loss(), check.loss()),
                        weights,
                        check.loss() < last.loss() ? weights : last.best());
        facts.put("epochs", (float) step / examples.perEpoch());
        facts.put("validationLoss", (float) state.loss());
        facts.put("device", check.device());
        folder.save(path -> network.export(state.best(), path), card(null), state);
        monitor.preview(() -> network.samples(examples.validation()), check.loss());
        return state;
    }

    private void finish(PriorFolder.State state, RandomGenerator random) {
        Deviation deviation = null;
        if (budget.kind() == Trainer.Kind.OBJECT) {
            monitor.progress(1, "Calibrating");
            try (Generator generator =
                    Generator.open(
                            folder.path().toAbsolutePath().toString(), EngineChoice.JAVA, 1)) {
                Calibrator.Result calibration =
                        Calibrator.calibrate(generator, examples.validation(), random.nextLong());
                facts.put("representationError", (float) calibration.error());
                deviation = calibration.deviation();
            }
        }
        folder.save(path -> network.export(state.best(), path), card(deviation), null);
    }

    private PriorCard card(@Nullable Deviation calibration) {
        return new PriorCard(
                PriorCard.VERSION,
                Schema.word(budget.kind()),
                new double[] {0, 1},
                calibration,
                facts,
                budget.credit());
    }
}
