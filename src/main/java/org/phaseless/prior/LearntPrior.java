package org.phaseless.prior;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.FlatGraph;

/** A network that knows what objects look like, on an engine. */
public sealed interface LearntPrior extends AutoCloseable permits Generator, FieldPrior {
    /** Removes noise from one image, again and again as a fit moves. It serves one fit. */
    @FunctionalInterface
    interface Denoiser {
        /** Works in place, for noise of this standard deviation. The image may have any scale. */
        void denoise(float[] image, double sigma);
    }

    /**
     * Opens a shipped prior by name, or a SavedModel's folder or zip. The label is for a
     * conditional generator.
     */
    static LearntPrior open(
            String prior, @Nullable Integer label, EngineChoice engine, int threads) {
        return Priors.inFolder(
                prior,
                folder -> {
                    FlatGraph graph = FlatGraph.read(folder, label);
                    PriorCard card = PriorCard.in(folder);
                    return graph.takesAnySize()
                            ? new FieldPrior(
                                    graph,
                                    card != null && PriorCard.FIELD.equals(card.kind()),
                                    engine,
                                    threads)
                            : new Generator(
                                    graph,
                                    engine.open(graph, threads),
                                    card == null ? null : card.calibration());
                });
    }

    EngineChoice.Chosen chosen();

    /** For images of this size. The colours of an object lie one below the other. */
    Denoiser newDenoiser(Grid grid, RandomGenerator random);

    /** Sentences on what it takes and gives. */
    List<String> describe();

    /** Some of its images, side by side. */
    NdArray samples(RandomGenerator random);

    @Override
    void close();
}
