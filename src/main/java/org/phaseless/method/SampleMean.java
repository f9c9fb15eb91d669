package org.phaseless.method;

import org.phaseless.math.Vectors;

/** The running mean of each chain's unit images. */
final class SampleMean {
    /** Chains whose means differ by more than this have settled on different objects. */
    private static final double SAME_OBJECT = 0.45;

    private final float[][] sums;
    private final float[][] squares;
    private int count;

    SampleMean(int chains, int pixels) {
        sums = new float[chains][pixels];
        squares = new float[chains][pixels];
    }

    void add(float[][] images) {
        for (int chain = 0; chain < sums.length; chain++) {
            Vectors.add(sums[chain], 1, images[chain]);
            Vectors.addProduct(
                    squares[chain],
                    0,
                    1,
                    images[chain],
                    0,
                    images[chain],
                    0,
                    squares[chain].length);
        }
        count++;
    }

    /** The standard deviation of each pixel about a mean, over all chains. */
    float[] deviations(float[] mean) {
        float[] total =
                Vectors.of(mean.length, i -> (double) sums.length * count * mean[i] * mean[i]);
        for (int chain = 0; chain < sums.length; chain++) {
            Vectors.add(total, 1, squares[chain]);
            Vectors.add(
                    total,
                    -2 * Math.signum(Vectors.dot(sums[chain], mean)),
                    Vectors.product(sums[chain], mean));
        }
        return Vectors.of(mean.length, i -> Math.sqrt(Math.max(0, total[i] / sums.length / count)));
    }

    float[][] perChain() {
        return sums;
    }

    /** The mean of the chains that agree with the given one, whatever their sign. */
    float[] around(int leader) {
        float[] mean = new float[sums[leader].length];
        int members = 0;
        for (float[] sum : sums) {
            if (Vectors.directionError(sum, sums[leader], false) < SAME_OBJECT) {
                Vectors.add(mean, Math.signum(Vectors.dot(sum, sums[leader])), sum);
                members++;
            }
        }
        Vectors.scale(mean, 1.0 / Math.max(1, members) / count);
        return mean;
    }
}
