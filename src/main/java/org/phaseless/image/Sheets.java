package org.phaseless.image;

/** Lays small images side by side. */
public final class Sheets {
    private static final int GAP = 2;

    private Sheets() {}

    /**
     * The images follow each other in the values; each has the shape [height, width] or [height,
     * width, 3].
     */
    public static NdArray of(float[] values, int[] shape, int columns) {
        int height = shape.length == 1 ? 1 : shape[0];
        int channels = shape.length == 3 && shape[2] == 3 ? 3 : 1;
        int run = NdArray.size(shape) / height;
        int count = values.length / (height * run);
        int width = columns * (run / channels + GAP) - GAP;
        int rows = Math.ceilDiv(count, columns) * (height + GAP) - GAP;
        float[] sheet = new float[rows * width * channels];
        for (int line = 0; line < count * height; line++) {
            int image = line / height;
            System.arraycopy(
                    values,
                    line * run,
                    sheet,
                    (image / columns * (height + GAP) + line % height) * width * channels
                            + image % columns * (run + GAP * channels),
                    run);
        }
        return new NdArray(
                channels == 3 ? Axis.ofPicture(rows, width, 3) : Axis.ofPicture(rows, width),
                sheet,
                null);
    }
}
