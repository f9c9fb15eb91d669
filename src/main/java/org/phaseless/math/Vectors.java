package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/** Level-one operations. Plain loops are left for the JIT to vectorise; sums cannot be. */
public final class Vectors {
    /** Sums run in float over this many terms, and in double beyond. */
    private static final int CHUNK = 1024;

    /** Idle threads share vectors of this length. */
    private static final int LONG = 1 << 18;

    private Vectors() {}

    public static double dot(float[] a, float[] b) {
        return a.length < LONG
                ? dot(a, 0, b, 0, a.length)
                : Parallel.sum(a.length, (from, to) -> dot(a, from, b, from, to - from));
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
        FloatVector sum = broadcast(SPECIES, 0);
        for (int i = 0; i < count; i += Simd.LANES) {
            sum = sum.add(fromArray(SPECIES, a, aFrom + i).mul(fromArray(SPECIES, b, bFrom + i)));
        }
        return Simd.sum(sum);
    }

    /** Returns sum w v^2. */
    public static double weightedSquares(float[] values, float[] weights) {
        return Parallel.sum(
                values.length,
                (from, to) ->
                        weighSquares(
                                Arrays.copyOfRange(values, from, to), weights, from, to - from));
    }

    public static double norm(float[] a) {
        return Math.sqrt(dot(a, a));
    }

    public static double mean(float[] a) {
        return mean(a, 0, a.length);
    }

    public static double mean(float[] a, int from, int count) {
        double sum = 0;
        for (int i = from; i < from + count; i++) {
            sum += a[i];
        }
        return sum / count;
    }

    public static void scale(float[] a, double factor) {
        float f = (float) factor;
        if (a.length < LONG) {
            scale(a, f, 0, a.length);
        } else {
            Parallel.forStretches(a.length, (from, to) -> scale(a, f, from, to));
        }
    }

    private static void scale(float[] a, float f, int from, int to) {
        for (int i = from; i < to; i++) {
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
            fromArray(SPECIES, x, xFrom + i)
                    .mul(factor)
                    .add(fromArray(SPECIES, y, yFrom + i))
                    .intoArray(y, yFrom + i);
        }
        for (; i < count; i++) {
            y[yFrom + i] += factor * x[xFrom + i];
        }
    }

    /** Adds factor a b, element by element, to a stretch of y. */
    public static void addProduct(
            float[] y,
            int yFrom,
            float factor,
            float[] a,
            int aFrom,
            float[] b,
            int bFrom,
            int count) {
        int i = 0;
        for (; i <= count - Simd.LANES; i += Simd.LANES) {
            fromArray(SPECIES, a, aFrom + i)
                    .mul(factor)
                    .mul(fromArray(SPECIES, b, bFrom + i))
                    .add(fromArray(SPECIES, y, yFrom + i))
                    .intoArray(y, yFrom + i);
        }
        for (; i < count; i++) {
            y[yFrom + i] += factor * a[aFrom + i] * b[bFrom + i];
        }
    }

    /** Sets y = keep y + factor x. */
    public static void combine(float[] y, double keep, double factor, float[] x) {
        if (y.length < LONG) {
            combine(y, (float) keep, (float) factor, x, 0, y.length);
        } else {
            Parallel.forStretches(
                    y.length, (from, to) -> combine(y, (float) keep, (float) factor, x, from, to));
        }
    }

    private static void combine(float[] y, float k, float f, float[] x, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] = k * y[i] + f * x[i];
        }
    }

    /** Sets y = y x, element by element. */
    public static void multiply(float[] y, float[] x) {
        for (int i = 0; i < y.length; i++) {
            y[i] *= x[i];
        }
    }

    public static float[] select(float[] values, int[] indices) {
        float[] selected = new float[indices.length];
        for (int i = 0; i < indices.length; i++) {
            selected[i] = values[indices[i]];
        }
        return selected;
    }

    /** The distance between two vectors' directions, whatever their sign or global phase. */
    public static double directionError(float[] a, float[] b, boolean complex) {
        int n = a.length / 2;
        double imaginary = complex ? dot(a, 0, b, n, n) - dot(a, n, b, 0, n) : 0;
        double angle = Math.atan2(imaginary, dot(a, b));
        // From the difference itself, as 2 - 2 cosine loses all digits below an error of 3e-4.
        float[] difference = b.clone();
        normalise(difference);
        double scale = -1 / (norm(a) + 1e-30);
        add(difference, scale * Math.cos(angle), a);
        if (complex) {
            add(difference, 0, (float) (-scale * Math.sin(angle)), a, n, n);
            add(difference, n, (float) (scale * Math.sin(angle)), a, 0, n);
        }
        return norm(difference);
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
                moduli[i] =
                        (float) Math.sqrt(values[i] * values[i] + values[n + i] * values[n + i]);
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

    /** Returns sum w v^2 over the first count values v, and replaces each by w v. */
    public static double weighSquares(float[] values, float[] weights, int weightsFrom, int count) {
        return Parallel.sum(
                count,
                (from, to) -> {
                    double sum = 0;
                    int whole = to - (to - from) % Simd.LANES;
                    for (int start = from; start < whole; start += CHUNK) {
                        sum +=
                                weighChunk(
                                        values,
                                        weights,
                                        weightsFrom,
                                        start,
                                        Math.min(whole, start + CHUNK));
                    }
                    for (int i = whole; i < to; i++) {
                        sum += values[i] * values[i] * weights[weightsFrom + i];
                        values[i] *= weights[weightsFrom + i];
                    }
                    return sum;
                });
    }

    private static float weighChunk(
            float[] values, float[] weights, int weightsFrom, int from, int to) {
        FloatVector sum = broadcast(SPECIES, 0);
        for (int i = from; i < to; i += Simd.LANES) {
            FloatVector weighted =
                    fromArray(SPECIES, values, i).mul(fromArray(SPECIES, weights, weightsFrom + i));
            sum = sum.add(weighted.mul(fromArray(SPECIES, values, i)));
            weighted.intoArray(values, i);
        }
        return Simd.sum(sum);
    }

    public static boolean isFinite(float[] values) {
        for (float value : values) {
            if (!Float.isFinite(value)) {
                return false;
            }
        }
        return true;
    }

    /** The vector of a function of the index. */
    public static float[] of(int length, IntToDoubleFunction element) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) element.applyAsDouble(i);
        }
        return values;
    }

    public static float[] filled(int length, double value) {
        float[] values = new float[length];
        Arrays.fill(values, (float) value);
        return values;
    }

    public static float[] product(float[] a, float[] b) {
        float[] product = a.clone();
        multiply(product, b);
        return product;
    }

    /** The indices that sort the values, the least first. */
    public static int[] order(float[] values) {
        return IntStream.range(0, values.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> values[i]))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
