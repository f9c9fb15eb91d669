package org.phaseless.network;

import java.util.Arrays;
import org.phaseless.math.Gemm;
import org.phaseless.math.PackedMatrix;
import org.phaseless.math.Vectors;

/**
 * A convolution as matrix products, a few dozen pixels at a time. Towards the coarse side, patches
 * are gathered and then multiplied; towards the fine side, they are multiplied and then scattered.
 */
final class PatchProduct {
    private final Filter filter;
    private final boolean scatters;
    private final Gemm gemm;
    private final float[] bias;

    private PatchProduct(Filter filter, boolean scatters, float[] bias) {
        this.filter = filter;
        this.scatters = scatters;
        this.bias = bias;
        PackedMatrix.Entries weights = filter.weights();
        gemm =
                new Gemm(
                        scatters
                                ? new PackedMatrix(
                                        filter.coarseChannels(),
                                        filter.patchSize(),
                                        weights.transposed())
                                : new PackedMatrix(
                                        filter.patchSize(),
                                        filter.coarseChannels(),
                                        weights,
                                        bias));
    }

    /** At stride 1 either form serves; a colour output, say, fills more lanes when it scatters. */
    static PatchProduct of(Filter filter, boolean toFine, float[] bias) {
        boolean mirror =
                filter.hasUnitStride()
                        && cost(filter.mirrored(), !toFine)
                                < cost(filter, toFine) + (toFine ? 1 : 0);
        return mirror
                ? new PatchProduct(filter.mirrored(), !toFine, bias)
                : new PatchProduct(filter, toFine, bias);
    }

    private static long cost(Filter filter, boolean scatters) {
        return scatters
                ? (long) filter.coarseChannels() * PackedMatrix.paddedColumns(filter.patchSize())
                : (long) filter.patchSize() * PackedMatrix.paddedColumns(filter.coarseChannels());
    }

    void apply(float[] in, float[] out) {
        int channels = filter.coarseChannels();
        int group = Math.min(Gemm.GROUP, filter.coarsePixels());
        float[][] patches = new float[group][filter.patchSize()];
        float[][] pixels = new float[group][channels];
        for (int at = 0; scatters && at < out.length; at += bias.length) {
            System.arraycopy(bias, 0, out, at, bias.length);
        }
        for (int first = 0; first < filter.coarsePixels(); first += group) {
            int count = Math.min(group, filter.coarsePixels() - first);
            for (int i = 0; i < count; i++) {
                if (scatters) {
                    System.arraycopy(in, (first + i) * channels, pixels[i], 0, channels);
                } else {
                    exchange(first + i, patches[i], in);
                }
            }
            gemm.multiply(scatters ? pixels : patches, scatters ? patches : pixels, count);
            for (int i = 0; i < count; i++) {
                if (scatters) {
                    exchange(first + i, patches[i], out);
                } else {
                    System.arraycopy(pixels[i], 0, out, (first + i) * channels, channels);
                }
            }
        }
    }

    /** Adds a coarse pixel's patch to the fine image, or reads it from there. */
    private void exchange(int pixel, float[] patch, float[] fine) {
        Window rows = filter.rows();
        Window columns = filter.columns();
        int row = pixel / columns.coarse();
        int column = pixel % columns.coarse();
        int firstTap = columns.firstTap(column);
        int run = (columns.endTap(column) - firstTap) * filter.fineChannels();
        if (!scatters && (rows.endTap(row) - rows.firstTap(row)) * run < patch.length) {
            Arrays.fill(patch, 0);
        }
        for (int tap = rows.firstTap(row); tap < rows.endTap(row); tap++) {
            int inPatch = (tap * columns.size() + firstTap) * filter.fineChannels();
            int inImage =
                    ((rows.origin(row) + tap) * columns.fine() + columns.origin(column) + firstTap)
                            * filter.fineChannels();
            if (scatters) {
                Vectors.add(fine, inImage, 1, patch, inPatch, run);
            } else {
                System.arraycopy(fine, inImage, patch, inPatch, run);
            }
        }
    }
}
