package org.phaseless.network;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.math.Gemm;
import org.phaseless.math.Mixture;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.Parallel;
import org.phaseless.math.Simd;
import org.phaseless.math.Vectors;

/**
 * A convolution in tiles, by {@link ToomCook} along both axes (Lavin and Gray, 2016), with as few
 * as a quarter of the multiplications. At each point it is one matrix product, over the tiles of
 * all samples.
 */
final class Winograd implements Convolution.Product {
    /** What it costs to fetch a weight, and to transform a value, in multiplications. */
    private static final int FETCH = 4;

    private static final int TRANSFORM = 40;

    /**
     * One side's tiles, with so many patches down and across, and the maps to or from the points.
     */
    private record Side(Patches patches, int height, int width, Mixture down, Mixture across) {
        float[][] scratch(int count) {
            return new float[count][Math.ceilDiv(patches.size(), Simd.LANES) * Simd.LANES];
        }
    }

    /** A group's values at the points, by tile and point, before and after the products. */
    private record Values(float[][][] in, float[][][] out) {}

    private final ToomCook rows;
    private final ToomCook columns;
    private final Side from;
    private final Side to;
    private final List<Gemm> products;

    @SuppressWarnings("ThreadLocalUsage") // Scratch that is sized for this layer.
    private final ThreadLocal<Values> scratch;

    Winograd(Filter filter, boolean toFine, int tile) {
        rows = new ToomCook(filter.rows(), tile);
        columns = new ToomCook(filter.columns(), tile);
        Side coarse =
                side(
                        new Patches(rows.pixels(), columns.pixels(), filter.coarseChannels()),
                        _ -> tile,
                        axis -> axis.evaluation(tile),
                        toFine);
        Side fine =
                side(
                        new Patches(rows.cells(), columns.cells(), filter.fineChannels()),
                        ToomCook::points,
                        axis -> axis.interpolation().transposed(),
                        !toFine);
        from = toFine ? coarse : fine;
        to = toFine ? fine : coarse;
        products =
                evaluate(filter)
                        .map(weights ->
                                new Gemm(
                                        new PackedMatrix(
                                                from.patches.size(),
                                                to.patches.size(),
                                                toFine ? weights.transposed() : weights)))
                        .toList();
        scratch =
                ThreadLocal.withInitial(
                        () -> new Values(new float[Gemm.GROUP][][], new float[Gemm.GROUP][][]));
    }

    /**
     * The choice depends on the layer alone, so that a sample's result does not depend on its
     * batch.
     */
    static Optional<Convolution.Product> ifFaster(Filter filter, boolean toFine) {
        double least =
                (double) filter.patchSize()
                        * filter.coarseChannels()
                        * (filter.coarsePixels() + FETCH);
        int best = 0;
        for (int tile = 2; tile <= 4; tile++) {
            ToomCook rows = new ToomCook(filter.rows(), tile),
                    columns = new ToomCook(filter.columns(), tile);
            double fine = new Patches(rows.cells(), columns.cells(), filter.fineChannels()).size();
            double coarse = filter.coarseChannels();
            int tiles = Math.ceilDiv(rows.tiles() * columns.tiles(), 4) * 4;
            double cost =
                    rows.points()
                            * columns.points()
                            * (fine * coarse * (tiles + FETCH)
                                    + (fine + coarse) * tiles * TRANSFORM);
            if (cost < least && rows.isAccurate() && columns.isAccurate()) {
                least = cost;
                best = tile;
            }
        }
        return best == 0 ? Optional.empty() : Optional.of(new Winograd(filter, toFine, best));
    }

    /** Entry (point, i) of the map takes patch i to the points. An output goes the other way. */
    private Side side(
            Patches patches,
            ToIntFunction<ToomCook> length,
            Function<ToomCook, PackedMatrix.Entries> map,
            boolean isInput) {
        Function<ToomCook, Mixture> mixture =
                axis ->
                        isInput
                                ? new Mixture(
                                        axis.points(), length.applyAsInt(axis), map.apply(axis))
                                : new Mixture(
                                        length.applyAsInt(axis),
                                        axis.points(),
                                        map.apply(axis).transposed());
        return new Side(
                patches,
                length.applyAsInt(rows),
                length.applyAsInt(columns),
                mixture.apply(rows),
                mixture.apply(columns));
    }

    /** The filter at each point, with entries (value of a cell, coarse channel). */
    private Stream<PackedMatrix.Entries> evaluate(Filter filter) {
        Window down = filter.rows(), across = filter.columns();
        int channels = filter.coarseChannels(), block = filter.fineChannels() * channels;
        float[] weights = new float[filter.patchSize() * channels];
        IntStream.range(0, filter.patchSize())
                .forEach(row -> filter.weights().copy(row, 0, channels, weights, row * channels));
        return IntStream.range(0, rows.points() * columns.points())
                .mapToObj(point -> {
                    float[] sum = new float[down.stride() * across.stride() * block];
                    for (int tap = 0; tap < down.size() * across.size(); tap++) {
                        int y = tap / across.size(), x = tap % across.size();
                        float factor =
                                rows.evaluation(rows.taps())
                                                .at(point / columns.points(), y / down.stride())
                                        * columns.evaluation(columns.taps())
                                                .at(point % columns.points(), x / across.stride());
                        Vectors.add(
                                sum,
                                (y % down.stride() * across.stride() + x % across.stride()) * block,
                                factor,
                                weights,
                                tap * block,
                                block);
                    }
                    return (row, column) -> sum[row * channels + column];
                });
    }

    @Override
    public void add(float[][] in, float[][] out) {
        Values values = scratch.get();
        int total = in.length * rows.tiles() * columns.tiles();
        for (int start = 0; start < total; start += Gemm.GROUP) {
            int first = start, count = Math.min(Gemm.GROUP, total - first);
            for (int i = 0; i < count; i++) {
                if (values.in[i] == null) {
                    values.in[i] = from.scratch(products.size());
                    values.out[i] = to.scratch(products.size());
                }
            }
            transform(true, in, first, count, values.in);
            Parallel.forEach(
                    products.size(),
                    point ->
                            products.get(point)
                                    .multiply(
                                            at(point, values.in, count),
                                            at(point, values.out, count)));
            transform(false, out, first, count, values.out);
        }
    }

    private static float[][] at(int point, float[][][] tiles, int count) {
        float[][] rows = new float[count][];
        Arrays.setAll(rows, tile -> tiles[tile][point]);
        return rows;
    }

    /** Between images and points. A sample's tiles may overlap, so one thread takes them all. */
    private void transform(
            boolean isInput, float[][] images, int first, int count, float[][][] values) {
        Side side = isInput ? from : to;
        int tiles = rows.tiles() * columns.tiles(), firstSample = first / tiles;
        Parallel.forEach(
                Math.ceilDiv(first + count, tiles) - firstSample,
                i -> {
                    int sample = firstSample + i;
                    float[][] patches = side.scratch(side.height * side.width),
                            between = side.scratch(products.size());
                    for (int t = Math.max(first, sample * tiles);
                            t < Math.min(first + count, (sample + 1) * tiles);
                            t++) {
                        int top = t % tiles / columns.tiles() * rows.tile(),
                                left = t % columns.tiles() * columns.tile();
                        if (!isInput) {
                            side.down.apply(side.across, values[t - first], between, patches);
                        }
                        for (int j = 0; j < patches.length; j++) {
                            side.patches.exchange(
                                    !isInput,
                                    images[sample],
                                    top + j / side.width,
                                    left + j % side.width,
                                    patches[j]);
                        }
                        if (isInput) {
                            side.down.apply(side.across, patches, between, values[t - first]);
                        }
                    }
                });
    }
}
