package org.phaseless.prior;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.image.Sheets;
import org.phaseless.math.Grid;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.FlatGraph;

/**
 * A convolutional network for images of any size: a denoiser that {@code train} has made, or a
 * generator.
 */
public final class FieldPrior implements LearntPrior {
    private static final int PROBE = 8;

    private final FlatGraph graph;
    private final boolean denoises;
    private final EngineChoice choice;
    private final int threads;
    private final Map<Grid, EngineChoice.Chosen> engines = new ConcurrentHashMap<>();
    private volatile EngineChoice.Chosen latest;

    FieldPrior(FlatGraph graph, boolean denoises, EngineChoice choice, int threads) {
        this.graph = graph;
        this.denoises = denoises;
        this.choice = choice;
        this.threads = threads;
        latest = choice.open(graph.sized(PROBE, PROBE), threads);
        engines.put(new Grid(PROBE, PROBE), latest);
        int[] shape = latest.engine().logitShape();
        if (shape.length != 3
                || (denoises
                        ? shape[0] != PROBE || shape[2] != 1 || graph.inputShape()[3] != 2
                        : shape[0] <= PROBE)) {
            close();
            throw new BadInputException(
                    "This network takes images of any size, but neither enlarges them, as a"
                            + " generator does, nor is a denoiser that 'train' has made.");
        }
    }

    private Engine engine(Grid input) {
        latest =
                engines.computeIfAbsent(
                        input,
                        _ -> choice.open(graph.sized(input.height(), input.width()), threads));
        return latest.engine();
    }

    @Override
    public EngineChoice.Chosen chosen() {
        return latest;
    }

    @Override
    public Denoiser newDenoiser(Grid grid, RandomGenerator random) {
        if (denoises) {
            return new TiledDenoiser(grid, this::engine);
        }
        Grid latent = latentFor(grid);
        Engine engine = engine(latent);
        int[] drawn = engine.logitShape();
        // A colour generator stands for a grey object by its middle channel.
        int[] pixels =
                IntStream.range(0, grid.size())
                        .map(i ->
                                (i / grid.width() * drawn[1] + i % grid.width()) * drawn[2]
                                        + drawn[2] / 2)
                        .toArray();
        return new RangeDenoiser(
                engine,
                graph.ending(),
                pixels,
                grid,
                new float[1][latent.size() * graph.inputShape()[3]]);
    }

    /** The least latent whose image covers the grid. */
    private Grid latentFor(Grid grid) {
        int side = engine(new Grid(PROBE, PROBE)).logitShape()[0];
        int factor = (engine(new Grid(2 * PROBE, 2 * PROBE)).logitShape()[0] - side) / PROBE;
        IntUnaryOperator length =
                pixels -> Math.max(2, PROBE + Math.ceilDiv(pixels - side, Math.max(1, factor)));
        return new Grid(length.applyAsInt(grid.height()), length.applyAsInt(grid.width()));
    }

    @Override
    public List<String> describe() {
        return List.of(
                denoises
                        ? "A denoiser for grey fields of any size and scale."
                        : "A convolutional generator for fields of any size, from a latent image of"
                                + " "
                                + graph.inputShape()[3]
                                + " channels.");
    }

    /**
     * A denoiser draws by turning noise into an image, step by step (Kadkhodaie and Simoncelli,
     * 2021).
     */
    @Override
    public NdArray samples(RandomGenerator random) {
        Grid grid = new Grid(256, 256);
        if (!denoises) {
            Grid latent = latentFor(grid);
            float[] logits =
                    engine(latent)
                            .newPass(1)
                            .forward(
                                    new float[][] {
                                        Noise.gaussian(
                                                new float[latent.size() * graph.inputShape()[3]],
                                                random)
                                    })[0];
            float[] image = new float[logits.length];
            graph.ending().apply(logits, image);
            return Sheets.of(image, engine(latent).logitShape(), 1);
        }
        Denoiser denoiser = newDenoiser(grid, random);
        float[] image = Vectors.filled(grid.size(), 0.25);
        for (double sigma = 0.5; sigma > 0.01; sigma *= 0.97) {
            Vectors.add(image, sigma, Noise.gaussian(new float[image.length], random));
            denoiser.denoise(image, sigma);
        }
        return Sheets.of(image, new int[] {grid.height(), grid.width()}, 1);
    }

    @Override
    public void close() {
        engines.values().forEach(chosen -> chosen.engine().close());
    }
}
