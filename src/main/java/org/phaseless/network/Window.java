package org.phaseless.network;

/**
 * The geometry of a convolution along one axis: position i of the coarse side reads the fine side
 * from i * stride - pad onwards.
 */
record Window(int fine, int coarse, int size, int stride, int pad) {
    /** TensorFlow's SAME and VALID paddings. */
    static Window of(int fine, int size, int stride, boolean same) {
        int coarse = Math.ceilDiv(same ? fine : fine - size + 1, stride);
        int pad = same ? Math.max((coarse - 1) * stride + size - fine, 0) / 2 : 0;
        return new Window(fine, coarse, size, stride, pad);
    }

    /** At stride 1, the window that links the same positions with the two sides exchanged. */
    Window mirrored() {
        return new Window(/* fine= */ coarse, /* coarse= */ fine, size, 1, size - 1 - pad);
    }

    int origin(int position) {
        return position * stride - pad;
    }

    /** The first tap that falls inside the fine side. */
    int firstTap(int position) {
        return Math.max(0, -origin(position));
    }

    /** One past the last tap that does. */
    int endTap(int position) {
        return Math.min(size, fine - origin(position));
    }
}
