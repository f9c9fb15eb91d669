package org.phaseless.prior;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.NdArray;
import org.phaseless.image.Sheets;
import org.phaseless.math.Grid;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.network.Activation;
import org.phaseless.network.DenseWeights;
import org.phaseless.network.Engine;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.FlatGraph;

/** A learnt prior: a network G that draws an image from a latent vector z, on an engine. */
public final class Generator implements LearntPrior {
    private final FlatGraph graph;
    private final EngineChoice.Chosen chosen;
    private final @Nullable Deviation calibration;
    private final int[] shape;

    Generator(FlatGraph graph, EngineChoice.Chosen chosen, @Nullable Deviation calibration) {
        this.graph = graph;
        this.chosen = chosen;
        this.calibration = calibration;
        shape = pictureShape(graph.imageShape(chosen.engine()));
    }

    /** Opens a prior that is known to be a generator without a label. */
    public static Generator open(String prior, EngineChoice engine, int threads) {
        return (Generator) LearntPrior.open(prior, null, engine, threads);
    }

    /** Drops a single channel, and folds a flat output that is a square, grey or colour. */
    private static int[] pictureShape(int[] output) {
        int[] shape = Arrays.stream(output).filter(length -> length > 1).toArray();
        int size = NdArray.size(shape);
        for (int channels = 1; shape.length == 1 && channels <= 3; channels += 2) {
            int side = (int) Math.round(Math.sqrt((double) size / channels));
            if (side * side * channels == size) {
                return channels == 1 ? new int[] {side, side} : new int[] {side, side, channels};
            }
        }
        return shape.length == 0 ? new int[] {1} : shape;
    }

    public Engine engine() {
        return chosen.engine();
    }

    @Override
    public EngineChoice.Chosen chosen() {
        return chosen;
    }

    @Override
    public Denoiser newDenoiser(Grid grid, RandomGenerator random) {
        int colours = shape.length == 3 ? shape[2] : 1;
        int each = pixels() / colours;
        return new RangeDenoiser(
                engine(),
                ending(),
                IntStream.range(0, pixels()).map(i -> i % each * colours + i / each).toArray(),
                grid,
                drawLatents(Math.min(8, engine().largestBatch()), random));
    }

    @Override
    public List<String> describe() {
        return List.of(
                "A generator of "
                        + NdArray.describe(shape)
                        + " images, from latent vectors of "
                        + latentSize()
                        + ".",
                calibration != null
                        ? "It is calibrated."
                        : "It has no calibration, so held-out measurements decide how far to leave"
                                + " its range.");
    }

    @Override
    public NdArray samples(RandomGenerator random) {
        UnitImages one = new UnitImages(this, 1);
        List<float[]> drawn =
                Stream.generate(
                                () -> {
                                    one.of(drawLatents(1, random));
                                    return one.drawn(0).clone();
                                })
                        .limit(16)
                        .toList();
        return Sheets.of(
                NdArray.stack(NdArray.unnamed(drawn.size(), pixels()), drawn).real(), shape, 4);
    }

    /** Its layers, if they are dense ones and ReLUs; else none. */
    public List<DenseWeights> denseLayers() {
        return DenseWeights.of(graph);
    }

    public int latentSize() {
        return graph.latentSize();
    }

    /** [height, width], [height, width, channels], or [pixels] for a flat output. */
    public int[] shape() {
        return shape.clone();
    }

    public int pixels() {
        return NdArray.size(shape);
    }

    /** What turns logits into an image. */
    public Activation ending() {
        return graph.ending();
    }

    /**
     * How far to leave the range: as calibrated, or else far enough to close the given relative
     * error, spread over the pixels of this image that are not saturated.
     */
    public Deviation deviation(float[] image, double error) {
        if (calibration != null) {
            return calibration;
        }
        double free = image.length;
        if (ending() instanceof Activation.Logistic(_, float low, float span)) {
            free =
                    1.0
                            + IntStream.range(0, image.length)
                                    .filter(i -> Math.abs((image[i] - low) / span - 0.5) < 0.48)
                                    .count();
        }
        return Deviation.assumed(
                ending(),
                1.5 * Math.min(error, 0.3) * Vectors.norm(image) / Math.sqrt(free) + 1e-6);
    }

    /** Independent draws from the latent distribution, N(0, I). */
    public float[][] drawLatents(int count, RandomGenerator random) {
        float[][] latents = new float[count][latentSize()];
        for (float[] z : latents) {
            Noise.gaussian(z, random);
        }
        return latents;
    }

    @Override
    public void close() {
        chosen.engine().close();
    }
}
