package org.phaseless.network;

import java.util.Arrays;
import org.phaseless.math.Vectors;

/** The windows on an image with channels last, each as a vector. What lies outside is zero. */
record Patches(Window rows, Window columns, int channels) {
    int size() {
        return rows.size() * columns.size() * channels;
    }

    /** Adds a patch to the image, or else reads it from there. */
    void exchange(boolean adds, float[] image, int row, int column, float[] patch) {
        int firstTap = columns.firstTap(column);
        int run = Math.max(0, columns.endTap(column) - firstTap) * channels;
        if (!adds && (rows.endTap(row) - rows.firstTap(row)) * run < size()) {
            Arrays.fill(patch, 0);
        }
        for (int tap = rows.firstTap(row); run > 0 && tap < rows.endTap(row); tap++) {
            int inPatch = (tap * columns.size() + firstTap) * channels;
            int inImage =
                    ((rows.origin(row) + tap) * columns.fine() + columns.origin(column) + firstTap)
                            * channels;
            if (adds) {
                Vectors.add(image, inImage, 1, patch, inPatch, run);
            } else {
                System.arraycopy(image, inImage, patch, inPatch, run);
            }
        }
    }
}
