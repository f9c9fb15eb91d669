package org.phaseless.math;

import java.util.Arrays;
import java.util.List;
import org.phaseless.image.Axis;

/**
 * The height and width of a periodic image, stored row after row. Frequencies are in cycles for
 * each pixel.
 */
public record Grid(int height, int width) {
    /** A function of the frequency along the rows' axis, y, and the columns' axis, x. */
    @FunctionalInterface
    public interface Formula {
        double at(double y, double x);
    }

    public int size() {
        return height * width;
    }

    public int shorterSide() {
        return Math.min(height, width);
    }

    /**
     * The least grid that adds so many pixels to each side's length, and that the FFT is fast on.
     */
    public Grid padded(int pixels) {
        return new Grid(fastLength(height + pixels), fastLength(width + pixels));
    }

    private static int fastLength(int least) {
        int step = least > 64 ? 16 : 2;
        for (int length = Math.ceilDiv(least, step) * step; ; length += step) {
            int odd = length >> Integer.numberOfTrailingZeros(length);
            if (225 % odd == 0 || odd == 7 || odd == 27) {
                return length;
            }
        }
    }

    /** An index as NumPy's fftfreq has it, with the upper half negative. */
    public static int signed(int index, int length) {
        return index < (length + 1) / 2 ? index : index - length;
    }

    /** A formula at each frequency, with zero at the corner. */
    public float[] spectrum(Formula formula) {
        return fill((row, column) ->
                formula.at(
                        (double) signed((int) row, height) / height,
                        (double) signed((int) column, width) / width));
    }

    /** A formula at each pixel's row and column. */
    public float[] fill(Formula formula) {
        float[] values = new float[size()];
        for (int row = 0; row < height; row++) {
            fillRow(values, row, formula);
        }
        return values;
    }

    private void fillRow(float[] values, int row, Formula formula) {
        for (int column = 0; column < width; column++) {
            values[row * width + column] = (float) formula.at(row, column);
        }
    }

    /** Copies the window with this first row and column out of an image on this grid. */
    public float[] cut(float[] image, int row, int column, Grid window, float[] part) {
        for (int y = 0; y < window.height; y++) {
            int start = Math.floorMod(row + y, height) * width;
            for (int done = 0, x = Math.floorMod(column, width);
                    done < window.width;
                    done += width - x, x = 0) {
                System.arraycopy(
                        image,
                        start + x,
                        part,
                        y * window.width + done,
                        Math.min(window.width - done, width - x));
            }
        }
        return part;
    }

    /** The adjoint of {@link #cut}: adds the part to the image. */
    public float[] paste(float[] image, int row, int column, Grid window, float[] part) {
        for (int y = 0; y < window.height; y++) {
            int start = Math.floorMod(row + y, height) * width;
            for (int done = 0, x = Math.floorMod(column, width);
                    done < window.width;
                    done += width - x, x = 0) {
                Vectors.add(
                        image,
                        start + x,
                        1,
                        part,
                        y * window.width + done,
                        Math.min(window.width - done, width - x));
            }
        }
        return image;
    }

    /** A copy that is moved by so many pixels, around the edges. */
    public float[] rolled(float[] image, int down, int right) {
        return cut(image, -down, -right, this, new float[size()]);
    }

    /** A copy under a Gaussian blur of this standard deviation, in pixels, around the edges. */
    public float[] blurred(float[] image, double sigma) {
        Plane plane = new Plane(this, image.clone(), new float[size()]).forward();
        double rate = -2 * Math.PI * Math.PI * sigma * sigma;
        float[] gains = new float[size()];
        Exponential.of((float) rate, spectrum((y, x) -> y * y + x * x), gains);
        return plane.weigh(gains).scale(1.0 / size()).backward().re();
    }

    /**
     * The row and the column, signed, by which the second image must move to match the first; at
     * most so far. Complex images may match at any global phase.
     */
    public int[] displacement(Plane fixed, Plane moving, int farthest) {
        Plane product = fixed.copy().forward();
        float[] match =
                product.setConjugateProduct(product, moving.copy().forward()).backward().re();
        if (!Arrays.equals(fixed.im(), moving.im())) {
            product.intensity(match);
        }
        int best = 0;
        for (int i = 0; i < match.length; i++) {
            if (match[i] > match[best]
                    && Math.max(
                                    Math.abs(signed(i / width, height)),
                                    Math.abs(signed(i % width, width)))
                            <= farthest) {
                best = i;
            }
        }
        return new int[] {signed(best / width, height), signed(best % width, width)};
    }

    /** An image's value between its pixels. */
    public double between(float[] image, double y, double x) {
        int row = (int) Math.floor(y);
        int column = (int) Math.floor(x);
        int above = Math.floorMod(row, height) * width,
                below = Math.floorMod(row + 1, height) * width;
        int left = Math.floorMod(column, width), right = Math.floorMod(column + 1, width);
        double upper =
                image[above + left] + (x - column) * (image[above + right] - image[above + left]);
        double lower =
                image[below + left] + (x - column) * (image[below + right] - image[below + left]);
        return upper + (y - row) * (lower - upper);
    }

    /** The last two of some axes. */
    public static Grid of(List<Axis> axes) {
        return new Grid(
                axes.size() < 2 ? 1 : axes.get(axes.size() - 2).size(), axes.getLast().size());
    }
}
