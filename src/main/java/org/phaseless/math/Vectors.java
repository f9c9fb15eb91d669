package org.phaseless.math;

import java.util.random.RandomGenerator;
import jdk.incubator.vector.FloatVector;

/** Level-one operations. Plain loops are left for the JIT to vectorise; sums cannot be. */
public final class Vectors {
    /** Sums run in float over this many terms, and in double beyond. */
    private static final int CHUNK = 1024;

    private Vectors() {}

    public static double dot(float[] a, float[] b) {
        return dot(a, 0, b, 0, a.length);
    }

    public static double dot(float[] a, int aFrom, float[] b, int bFrom, int count) {
        int whole = count - count % Simd.LANES;
        double sum = 0;
        for (int start = 0; start < whole; start += CHUNK) {
            sum += chunkDot(a, aFrom + start, b, bFrom + start, Math.min(CHUNK, whole - start));
        }
        for (int i = whole; i < count; i++) {
            sum += a[aFrom + i] * b[bFrom + i];
        }
        return sum;
    }

    private static float chunkDot(float[] a, int aFrom, float[] b, int bFrom, int count) {
        FloatVector sum = Simd.all(0);
        for (int i = 0; i < count; i += Simd.LANES) {
            sum = sum.add(Simd.load(a, aFrom + i).mul(Simd.load(b, bFrom + i)));
        }
        return Simd.sum(sum);
    }

    public static double norm(float[] a) {
        return Math.sqrt(dot(a, a));
    }

    public static double mean(float[] a) {
        double sum = 0;
        for (float value : a) {
            sum += value;
        }
        return sum / a.length;
    }

    public static void scale(float[] a, double factor) {
        float f = (float) factor;
        for (int i = 0; i < a.length; i++) {
            a[i] *= f;
        }
    }

    /** Scales to unit length, unless the vector is zero, and returns the length that it had. */
    public static double normalise(float[] a) {
        double norm = Math.sqrt(dot(a, a) + 1e-30);
        scale(a, 1 / norm);
        return norm;
    }

    /** Turns a gradient in unit(x) into the gradient in x, given unit(x) and |x|. */
    public static void throughNormalisation(float[] gradient, float[] unit, double norm) {
        combine(gradient, 1 / norm, -dot(gradient, unit) / norm, unit);
    }

    /** Sets y = y + factor x. */
    public static void add(float[] y, double factor, float[] x) {
        combine(y, 1, factor, x);
    }

    /** Sets a stretch of y to y + factor x. */
    public static void add(float[] y, int yFrom, float factor, float[] x, int xFrom, int count) {
        int i = 0;
        for (; i <= count - Simd.LANES; i += Simd.LANES) {
            Simd.load(x, xFrom + i).mul(factor).add(Simd.load(y, yFrom + i)).intoArray(y, yFrom + i);
        }
        for (; i < count; i++) {
            y[yFrom + i] += factor * x[xFrom + i];
        }
    }

    /** Sets y = keep y + factor x. */
    public static void combine(float[] y, double keep, double factor, float[] x) {
        float k = (float) keep;
        float f = (float) factor;
        for (int i = 0; i < y.length; i++) {
            y[i] = k * y[i] + f * x[i];
        }
    }

    /** Sets y = y x, element by element. */
    public static void multiply(float[] y, float[] x) {
        for (int i = 0; i < y.length; i++) {
            y[i] *= x[i];
        }
    }

    public static void copy(float[] from, float[] to) {
        System.arraycopy(from, 0, to, 0, to.length);
    }

    /** Writes the modulus of each element of a vector, which is complex if it is twice as long. */
    public static float[] moduli(float[] values, float[] moduli) {
        int n = moduli.length;
        if (values.length == n) {
            for (int i = 0; i < n; i++) {
                moduli[i] = Math.abs(values[i]);
            }
        } else {
            for (int i = 0; i < n; i++) {
                moduli[i] = (float) Math.sqrt(values[i] * values[i] + values[n + i] * values[n + i]);
            }
        }
        return moduli;
    }

    /** Multiplies a real or complex vector by a real one, element by element. */
    public static void weigh(float[] values, float[] weights) {
        for (int from = 0; from < values.length; from += weights.length) {
            for (int i = 0; i < weights.length; i++) {
                values[from + i] *= weights[i];
            }
        }
    }

    /** Fills a vector with independent draws from N(0, 1). */
    public static float[] gaussian(float[] values, RandomGenerator random) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    public static boolean isFinite(float[] values) {
        for (float value : values) {
            if (!Float.isFinite(value)) {
                return false;
            }
        }
        return true;
    }
}
