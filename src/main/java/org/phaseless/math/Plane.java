package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import jdk.incubator.vector.FloatVector;

/**
 * A complex image. Operations work in place and return it; their loops are simple enough for the
 * JIT to vectorise.
 */
public record Plane(Grid grid, float[] re, float[] im) {
    public Plane(Grid grid) {
        this(grid, new float[grid.size()], new float[grid.size()]);
    }

    /** A copy of a real or complex vector. */
    public static Plane of(Grid grid, float[] vector) {
        int n = grid.size();
        return new Plane(
                grid,
                Arrays.copyOf(vector, n),
                vector.length > n ? Arrays.copyOfRange(vector, n, 2 * n) : new float[n]);
    }

    /** The image exp(2 pi i turns). */
    public static Plane phasors(Grid grid, float[] turns) {
        return new Plane(grid).setPhasors(1, turns);
    }

    public float[] vector(boolean complex) {
        float[] vector = Arrays.copyOf(re, complex ? 2 * re.length : re.length);
        System.arraycopy(im, 0, vector, re.length, vector.length - re.length);
        return vector;
    }

    public Plane copy() {
        return new Plane(grid, re.clone(), im.clone());
    }

    public Plane set(Plane other) {
        Vectors.copy(other.re, re);
        Vectors.copy(other.im, im);
        return this;
    }

    public Plane fill(double value) {
        Arrays.fill(re, (float) value);
        Arrays.fill(im, 0);
        return this;
    }

    /** Becomes exp(2 pi i factor turns). */
    public Plane setPhasors(double factor, float[] turns) {
        Phasors.of((float) factor, turns, re, im);
        return this;
    }

    public Plane scale(double factor) {
        Vectors.scale(re, factor);
        Vectors.scale(im, factor);
        return this;
    }

    /** Multiplies by exp(i angle). */
    public Plane rotate(double angle) {
        float cos = (float) Math.cos(angle);
        float sin = (float) Math.sin(angle);
        for (int i = 0; i < re.length; i++) {
            float real = re[i];
            re[i] = cos * real - sin * im[i];
            im[i] = cos * im[i] + sin * real;
        }
        return this;
    }

    public Plane weigh(float[] weights) {
        Vectors.multiply(re, weights);
        Vectors.multiply(im, weights);
        return this;
    }

    public Plane add(double factor, Plane other) {
        Vectors.add(re, factor, other.re);
        Vectors.add(im, factor, other.im);
        return this;
    }

    /** Becomes a b. Either may be this image. */
    public Plane setProduct(Plane a, Plane b) {
        product(a.re, a.im, b.re, b.im, re, im);
        return this;
    }

    /** Becomes a conj(b). Either may be this image. */
    public Plane setConjugateProduct(Plane a, Plane b) {
        // With the parts of a and of the result exchanged, a product conjugates b.
        product(a.im, a.re, b.re, b.im, im, re);
        return this;
    }

    private static void product(
            float[] a, float[] b, float[] c, float[] d, float[] first, float[] second) {
        int i = 0;
        for (; i <= a.length - LANES; i += LANES) {
            FloatVector p = fromArray(SPECIES, a, i), q = fromArray(SPECIES, b, i);
            FloatVector r = fromArray(SPECIES, c, i), s = fromArray(SPECIES, d, i);
            p.mul(r).sub(q.mul(s)).intoArray(first, i);
            p.mul(s).add(q.mul(r)).intoArray(second, i);
        }
        for (; i < a.length; i++) {
            float other = a[i] * d[i] + b[i] * c[i];
            first[i] = a[i] * c[i] - b[i] * d[i];
            second[i] = other;
        }
    }

    public float[] intensity(float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = re[i] * re[i] + im[i] * im[i];
        }
        return out;
    }

    public float[] intensity() {
        return intensity(new float[re.length]);
    }

    public float[] amplitude() {
        return Vectors.moduli(vector(true), new float[re.length]);
    }

    /** Writes Im(conj(this) gradient): the gradient in this image's phase. */
    public float[] torque(Plane gradient, float[] out) {
        float[] real = gradient.re;
        float[] imaginary = gradient.im;
        for (int i = 0; i < out.length; i++) {
            out[i] = re[i] * imaginary[i] - im[i] * real[i];
        }
        return out;
    }

    public double energy() {
        return Vectors.dot(re, re) + Vectors.dot(im, im);
    }

    /** The angle by which this image must turn to lie closest to the other. */
    public double angleTo(Plane other) {
        return Math.atan2(
                Vectors.dot(re, other.im) - Vectors.dot(im, other.re),
                Vectors.dot(re, other.re) + Vectors.dot(im, other.im));
    }

    /** The FFT, which is not normalised. */
    public Plane forward() {
        Fft2.forward(grid, re, im);
        return this;
    }

    /** The adjoint of {@link #forward}. */
    public Plane backward() {
        Fft2.backward(grid, re, im);
        return this;
    }

    /** Becomes the window of a periodic image that has this first row and column. */
    public Plane cutFrom(Plane whole, int row, int column) {
        whole.grid.cut(whole.re, row, column, grid, re);
        whole.grid.cut(whole.im, row, column, grid, im);
        return this;
    }

    /** Adds a part at this row and column. */
    public Plane paste(Plane part, int row, int column) {
        grid.paste(re, row, column, part.grid, part.re);
        grid.paste(im, row, column, part.grid, part.im);
        return this;
    }

    /** A copy on another grid that covers the same field, by Fourier interpolation. */
    public Plane resampled(Grid other) {
        Grid band =
                new Grid(
                        Math.min(grid.height(), other.height()),
                        Math.min(grid.width(), other.width()));
        int row = -band.height() / 2;
        int column = -band.width() / 2;
        return new Plane(other)
                .paste(new Plane(band).cutFrom(copy().forward(), row, column), row, column)
                .scale(1.0 / grid.size())
                .backward();
    }

    /**
     * The Hartley transform of each part by itself. It is symmetric, and twice over it multiplies
     * by the size.
     */
    public Plane hartley() {
        forward();
        int height = grid.height();
        int width = grid.width();
        for (int row = 0; row <= height / 2; row++) {
            int here = row * width;
            int there = (height - row) % height * width;
            unfold(here, there);
            for (int column = 1; column < (here == there ? width / 2 + 1 : width); column++) {
                unfold(here + column, there + width - column);
            }
        }
        return this;
    }

    /** Takes the spectrum at two opposite frequencies to the two parts' Hartley transforms. */
    private void unfold(int a, int b) {
        float evenRe = (re[a] + re[b]) / 2, oddRe = (re[a] - re[b]) / 2;
        float evenIm = (im[a] + im[b]) / 2, oddIm = (im[a] - im[b]) / 2;
        re[a] = evenRe - oddIm;
        re[b] = evenRe + oddIm;
        im[a] = evenIm + oddRe;
        im[b] = evenIm - oddRe;
    }

    /** The real part for 0, and the imaginary part for 1. */
    public float[] part(int index) {
        return index == 0 ? re : im;
    }

    /** A copy of a centred spectrum on a grid with finer or coarser steps. */
    public Plane stretched(Grid other) {
        return other.equals(grid)
                ? copy()
                : interpolated(
                        other,
                        y ->
                                (y - (other.height() >> 1)) * grid.height() / other.height()
                                        + (grid.height() >> 1),
                        x ->
                                (x - (other.width() >> 1)) * grid.width() / other.width()
                                        + (grid.width() >> 1));
    }

    /**
     * A copy on another grid, whose rows and columns lie at the given ones of this. The
     * interpolation is linear.
     */
    public Plane interpolated(Grid other, DoubleUnaryOperator row, DoubleUnaryOperator column) {
        return new Plane(
                other,
                other.fill(
                        (y, x) -> grid.between(re, row.applyAsDouble(y), column.applyAsDouble(x))),
                other.fill(
                        (y, x) -> grid.between(im, row.applyAsDouble(y), column.applyAsDouble(x))));
    }

    /**
     * A copy on a larger periodic grid, in which each edge is drawn out to the middle of the
     * margin.
     */
    public Plane extended(Grid larger) {
        return interpolated(
                larger,
                y ->
                        y < (grid.height() + larger.height()) / 2.0
                                ? Math.min(y, grid.height() - 1)
                                : 0,
                x -> x < (grid.width() + larger.width()) / 2.0 ? Math.min(x, grid.width() - 1) : 0);
    }

    /** The mean step of the phase from one pixel to the next, down and to the right, in radians. */
    public double[] slope() {
        return new double[] {
            angleTo(new Plane(grid).cutFrom(this, 1, 0)),
            angleTo(new Plane(grid).cutFrom(this, 0, 1))
        };
    }

    /** Adds a ramp of phase with those steps. */
    public Plane tilt(double down, double right) {
        return setProduct(
                this,
                new Plane(grid)
                        .setPhasors(1 / (2 * Math.PI), grid.fill((y, x) -> down * y + right * x)));
    }
}
