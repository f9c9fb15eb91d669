package org.phaseless.math;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The distribution of some values, from at most {@value #LIMIT} of them, spread over the array. */
public final class Quantiles {
    public static final int LIMIT = 16_384;

    /** A prime above any array's length, whose multiples visit indices in no regular pattern. */
    private static final long SCATTER = 2_654_435_761L;

    private final float[] sorted;

    private Quantiles(float[] sorted) {
        this.sorted = sorted;
    }

    public static Quantiles of(float[] values) {
        return of(values, values.length, i -> true);
    }

    /** Takes the values whose weight is not zero. */
    public static Quantiles of(float[] values, float[] weights) {
        return of(values, values.length, i -> weights[i] != 0);
    }

    private static Quantiles of(float[] values, int length, IntPredicate wanted) {
        float[] sorted = Vectors.select(values, scattered(length, LIMIT, wanted));
        Arrays.sort(sorted);
        return new Quantiles(sorted);
    }

    /** Whether those that it would take have any spread. */
    public static boolean differ(float[] values, float[] weights) {
        int[] chosen = scattered(values.length, LIMIT, i -> weights[i] != 0);
        return Arrays.stream(chosen).anyMatch(i -> values[i] != values[chosen[0]]);
    }

    /** Up to limit of the wanted indices below length, evenly scattered, in ascending order. */
    public static int[] sample(int length, int limit, IntPredicate wanted) {
        int[] chosen = scattered(length, limit, wanted);
        Arrays.sort(chosen);
        return chosen;
    }

    private static int[] scattered(int length, int limit, IntPredicate wanted) {
        int[] chosen = new int[Math.min(length, limit)];
        int count = 0, step = length <= limit ? 1 : (int) (SCATTER % length);
        for (int i = 0, index = 0; i < length && count < chosen.length; i++) {
            if (wanted.test(index)) {
                chosen[count++] = index;
            }
            index += index < length - step ? step : step - length;
        }
        return Arrays.copyOf(chosen, count);
    }

    /** The value that the given fraction of the values lies below; NaN if there are none. */
    public double at(double fraction) {
        if (sorted.length == 0) {
            return Double.NaN;
        }
        double position = fraction * (sorted.length - 1);
        int below = (int) position;
        int above = Math.min(below + 1, sorted.length - 1);
        return sorted[below] + (position - below) * ((double) sorted[above] - sorted[below]);
    }

    /** The range from 10% to 90%, or the whole range where most values are equal. */
    public double spread() {
        double central = at(0.9) - at(0.1);
        return central > 0 ? central : at(1) - at(0);
    }

    /** The middle of each gap between neighbouring values that is wider than given, in order. */
    public double[] gaps(double width) {
        return IntStream.range(1, sorted.length)
                .filter(i -> sorted[i] - sorted[i - 1] > width)
                .mapToDouble(i -> (sorted[i] + sorted[i - 1]) / 2.0)
                .toArray();
    }

    /** The fraction of the values that lie below the given one, counting equal ones half. */
    public double rank(float value) {
        return (countBelow(value) + countBelow(Math.nextUp(value))) / (2.0 * sorted.length);
    }

    private int countBelow(float value) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
