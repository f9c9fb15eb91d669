package org.phaseless.prior;

import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.network.Engine;

/**
 * Runs a denoising network over an image in overlapping tiles. Each call sees the image in the next
 * of its eight orientations, so that the network's own preferences, and the tiles' edges, average
 * out.
 */
final class TiledDenoiser implements LearntPrior.Denoiser {
    private static final int LARGEST = 360;
    private static final int HALO = 20;

    /** The network halves the resolution three times. */
    private static final int MULTIPLE = 8;

    /** How an axis is cut: each tile has this length, and is used for its own share of the axis. */
    private record Cut(int length, int count, int tile) {
        static Cut of(int length) {
            int count = Math.ceilDiv(length, LARGEST);
            return new Cut(
                    length,
                    count,
                    Math.ceilDiv(
                                    Math.ceilDiv(length, count) + Math.min(2, count - 1) * HALO,
                                    MULTIPLE)
                            * MULTIPLE);
        }

        int from(int index) {
            return length * index / count;
        }

        int start(int index) {
            return Math.clamp(from(index) - HALO, 0, Math.max(0, length - tile));
        }

        /** Past the end, the image is mirrored. */
        int source(int at, boolean reversed) {
            int inside = at < length ? at : Math.max(0, 2 * length - 1 - at);
            return reversed ? length - 1 - inside : inside;
        }
    }

    private final Grid grid;
    private final Function<Grid, Engine> engines;
    private final Map<Grid, Queue<Engine.Pass>> idle = new ConcurrentHashMap<>();
    private int calls;

    TiledDenoiser(Grid grid, Function<Grid, Engine> engines) {
        this.grid = grid;
        this.engines = engines;
    }

    @Override
    public void denoise(float[] image, double sigma) {
        int turn = calls++ % 8;
        Cut down = Cut.of(turn >= 4 ? grid.width() : grid.height());
        Cut across = Cut.of(turn >= 4 ? grid.height() : grid.width());
        Grid tile = new Grid(down.tile, across.tile);
        Engine engine = engines.apply(tile);
        Queue<Engine.Pass> passes = idle.computeIfAbsent(tile, _ -> new ConcurrentLinkedQueue<>());
        float[] noisy = image.clone();
        Parallel.forEach(
                down.count * across.count,
                index -> {
                    int i = index / across.count;
                    int j = index % across.count;
                    int[] rows =
                            IntStream.range(0, down.tile)
                                    .map(y ->
                                            down.source(down.start(i) + y, (turn & 1) != 0)
                                                    * (turn >= 4 ? 1 : grid.width()))
                                    .toArray();
                    int[] columns =
                            IntStream.range(0, across.tile)
                                    .map(x ->
                                            across.source(across.start(j) + x, (turn & 2) != 0)
                                                    * (turn >= 4 ? grid.width() : 1))
                                    .toArray();
                    // In units of the noise, which keeps the activations clear of subnormal numbers
                    // at any scale.
                    float[] input = Vectors.filled(2 * tile.size(), 1);
                    for (int p = 0; p < tile.size(); p++) {
                        input[2 * p] =
                                noisy[rows[p / columns.length] + columns[p % columns.length]]
                                        / (float) sigma;
                    }
                    Engine.Pass pass =
                            Objects.requireNonNullElseGet(passes.poll(), () -> engine.newPass(1));
                    float[] noise = pass.forward(new float[][] {input})[0];
                    for (int y = down.from(i) - down.start(i);
                            y < down.from(i + 1) - down.start(i);
                            y++) {
                        for (int x = across.from(j) - across.start(j);
                                x < across.from(j + 1) - across.start(j);
                                x++) {
                            image[rows[y] + columns[x]] -=
                                    (float) sigma * noise[y * columns.length + x];
                        }
                    }
                    passes.add(pass);
                });
    }
}
