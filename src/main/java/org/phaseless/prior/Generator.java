package org.phaseless.prior;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.network.Activation;
import org.phaseless.network.Engine;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.FlatGraph;

/** A learnt prior: a network G that draws an image from a latent vector z, on an engine. */
public final class Generator implements AutoCloseable {
    private final FlatGraph graph;
    private final EngineChoice.Chosen chosen;
    private final @Nullable Deviation calibration;
    private final int[] shape;

    private Generator(
            FlatGraph graph, EngineChoice.Chosen chosen, @Nullable Deviation calibration) {
        this.graph = graph;
        this.chosen = chosen;
        this.calibration = calibration;
        shape = pictureShape(graph.imageShape(chosen.engine()));
    }

    /** Opens a shipped prior by name, or a SavedModel's folder. */
    public static Generator open(String prior, EngineChoice engine, int threads) {
        Path folder = Priors.folder(prior);
        FlatGraph graph = FlatGraph.read(folder);
        Deviation calibration = PriorCard.calibrationIn(folder);
        return new Generator(graph, engine.open(graph, threads), calibration);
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

    /** One sentence on why the engine runs where it does. */
    public String engineReason() {
        return chosen.reason();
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
            Vectors.gaussian(z, random);
        }
        return latents;
    }

    @Override
    public void close() {
        chosen.engine().close();
    }
}
