package org.phaseless.train;

import org.phaseless.image.NdArray;

/**
 * A rectangle of an image, in pixels, that can be drawn at another size. Outside the image, its
 * edge goes on.
 */
record Crop(NdArray image, double top, double left, double height, double width) {
    static Crop whole(NdArray image) {
        return new Crop(image, 0, 0, image.shape()[0], image.shape()[1]);
    }

    /**
     * The same about its middle, with this width for each unit of height, and larger by a factor.
     */
    Crop framed(double aspect, double factor) {
        double tall = factor * Math.max(height, width / aspect);
        return new Crop(
                image,
                top + (height - tall) / 2,
                left + (width - tall * aspect) / 2,
                tall,
                tall * aspect);
    }

    /** Turn is one of the eight symmetries of a square, of which the first four need no square. */
    float[] draw(int rows, int columns, int turn) {
        int channels = image.rank() == 3 ? 3 : 1;
        // Several samples for each pixel keep a large crop from aliasing.
        int samples = Math.clamp(Math.round(height / rows), 1, 8);
        boolean plain =
                height == rows
                        && width == columns
                        && top == Math.rint(top)
                        && left == Math.rint(left);
        float[] out = new float[rows * columns * channels];
        for (int i = 0; i < out.length; i++) {
            int y = turn >= 4 ? i / channels % columns : i / channels / columns;
            int x = turn >= 4 ? i / channels / columns : i / channels % columns;
            y = (turn & 1) == 0 ? y : rows - 1 - y;
            x = (turn & 2) == 0 ? x : columns - 1 - x;
            for (int k = 0; !plain && k < samples * samples; k++) {
                int down = k / samples;
                out[i] +=
                        between(
                                        top + (y + (down + 0.5) / samples) * height / rows - 0.5,
                                        left
                                                + (x + (k % samples + 0.5) / samples)
                                                        * width
                                                        / columns
                                                - 0.5,
                                        i % channels)
                                / (samples * samples);
            }
            out[i] = plain ? at((int) top + y, (int) left + x, i % channels) : out[i];
        }
        return out;
    }

    private float between(double y, double x, int channel) {
        int row = (int) Math.floor(y);
        int column = (int) Math.floor(x);
        double upper =
                at(row, column, channel) * (column + 1 - x)
                        + at(row, column + 1, channel) * (x - column);
        double lower =
                at(row + 1, column, channel) * (column + 1 - x)
                        + at(row + 1, column + 1, channel) * (x - column);
        return (float) (upper * (row + 1 - y) + lower * (y - row));
    }

    private float at(int row, int column, int channel) {
        int columns = image.axes().get(1).size();
        return image.real()[
                (Math.clamp(row, 0, image.axes().getFirst().size() - 1) * columns
                                        + Math.clamp(column, 0, columns - 1))
                                * (image.rank() == 3 ? 3 : 1)
                        + channel];
    }
}
