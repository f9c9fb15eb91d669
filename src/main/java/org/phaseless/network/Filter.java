package org.phaseless.network;

import org.phaseless.math.PackedMatrix;

/**
 * The weights and geometry of a convolution between a fine and a coarse image.
 *
 * @param weights entry (tap * fineChannels + fine channel, coarse channel)
 */
record Filter(
        Window rows,
        Window columns,
        int fineChannels,
        int coarseChannels,
        PackedMatrix.Entries weights) {
    int patchSize() {
        return rows.size() * columns.size() * fineChannels;
    }

    int coarsePixels() {
        return rows.coarse() * columns.coarse();
    }

    long multiplications() {
        return (long) coarsePixels() * patchSize() * coarseChannels;
    }

    int finePixels() {
        return rows.fine() * columns.fine();
    }

    boolean hasUnitStride() {
        return rows.stride() == 1 && columns.stride() == 1;
    }

    /** At stride 1, the filter whose transposed convolution is this one's convolution. */
    Filter mirrored() {
        int lastTap = rows.size() * columns.size() - 1;
        return new Filter(
                rows.mirrored(),
                columns.mirrored(),
                coarseChannels,
                fineChannels,
                (row, column) ->
                        weights.at(
                                (lastTap - row / coarseChannels) * fineChannels + column,
                                row % coarseChannels));
    }

    /** The filter with each channel of one side multiplied by its scale. */
    Filter scaled(float[] scale, boolean fineSide) {
        return new Filter(
                rows,
                columns,
                fineChannels,
                coarseChannels,
                (row, column) ->
                        weights.at(row, column) * scale[fineSide ? row % fineChannels : column]);
    }
}
