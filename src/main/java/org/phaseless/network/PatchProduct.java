package org.phaseless.network;

import org.phaseless.math.Gemm;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;

/**
 * A convolution as matrix products, a few dozen pixels at a time. Towards the coarse side, patches
 * are gathered and then multiplied; towards the fine side, they are multiplied and then scattered.
 */
final class PatchProduct implements Convolution.Product {
    /** Multiplications in a sample above which the samples of a batch are worth a thread each. */
    private static final long WORTH_THREADS = 1_000_000;

    private final Filter filter;
    private final Patches fine;
    private final boolean scatters;
    private final Gemm gemm;

    private PatchProduct(Filter filter, boolean scatters) {
        this.filter = filter;
        this.scatters = scatters;
        fine = new Patches(filter.rows(), filter.columns(), filter.fineChannels());
        PackedMatrix.Entries weights = filter.weights();
        gemm =
                new Gemm(
                        scatters
                                ? new PackedMatrix(
                                        filter.coarseChannels(),
                                        filter.patchSize(),
                                        weights.transposed())
                                : new PackedMatrix(
                                        filter.patchSize(), filter.coarseChannels(), weights));
    }

    /** At stride 1 either form serves; a colour output, say, fills more lanes when it scatters. */
    static PatchProduct of(Filter filter, boolean toFine) {
        boolean mirror =
                filter.hasUnitStride()
                        && cost(filter.mirrored(), !toFine)
                                < cost(filter, toFine) + (toFine ? 1 : 0);
        return mirror
                ? new PatchProduct(filter.mirrored(), !toFine)
                : new PatchProduct(filter, toFine);
    }

    private static long cost(Filter filter, boolean scatters) {
        return scatters
                ? (long) filter.coarseChannels() * PackedMatrix.paddedColumns(filter.patchSize())
                : (long) filter.patchSize() * PackedMatrix.paddedColumns(filter.coarseChannels());
    }

    @Override
    public void add(float[][] in, float[][] out) {
        Parallel.forShares(
                out.length,
                filter.multiplications() > WORTH_THREADS ? out.length : 1,
                (from, to) -> {
                    for (int row = from; row < to; row++) {
                        add(in[row], out[row]);
                    }
                });
    }

    private void add(float[] in, float[] out) {
        int channels = filter.coarseChannels(), width = filter.columns().coarse();
        int group = Math.min(Gemm.GROUP, filter.coarsePixels());
        float[][] patches = new float[group][filter.patchSize()];
        float[][] pixels = new float[group][channels];
        for (int first = 0; first < filter.coarsePixels(); first += group) {
            int count = Math.min(group, filter.coarsePixels() - first);
            for (int i = 0, pixel = first; i < count; i++, pixel++) {
                if (scatters) {
                    System.arraycopy(in, pixel * channels, pixels[i], 0, channels);
                } else {
                    fine.exchange(false, in, pixel / width, pixel % width, patches[i]);
                }
            }
            gemm.multiply(scatters ? pixels : patches, scatters ? patches : pixels, count);
            for (int i = 0, pixel = first; i < count; i++, pixel++) {
                if (scatters) {
                    fine.exchange(true, out, pixel / width, pixel % width, patches[i]);
                } else {
                    Vectors.add(out, pixel * channels, 1, pixels[i], 0, channels);
                }
            }
        }
    }
}
