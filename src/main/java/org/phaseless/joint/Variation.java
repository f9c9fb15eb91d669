package org.phaseless.joint;

import java.util.Arrays;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Sparsity, which is order 0, or total variation of the first or second order: w sigma sum sqrt(sum
 * over channels c |D x|^2 + smoothing^2), for noise sigma and the data's curvature c. One weight w
 * then suits any noise and instrument.
 */
final class Variation implements Penalty {
    /** For each order, the weight that did best on simulated nuclei. */
    private static final double[] WEIGHTS = {1, 0.7, 0.5};

    /** In units of the noise. */
    private static final double SMOOTHING = 0.04;

    private final int order;
    private final double noise;
    private final double weight;
    private final double[] strengths = new double[2];
    private final double[] empty = new double[2];
    private float[][] differences = new float[0][];
    private float[] norms = new float[0];
    private float[] ones = norms;
    private double stiffness;

    /** The factor multiplies the usual weight. */
    Variation(int order, double factor, double noise) {
        this.order = order;
        this.noise = noise;
        weight = factor * WEIGHTS[order] * noise;
    }

    @Override
    public void prepare(Specimen specimen, double[] curvature) {
        Arrays.setAll(strengths, channel -> specimen.varies(channel) ? curvature[channel] : 0);
        // An empty pixel is dark, or in a transmission like most others.
        Arrays.setAll(
                empty,
                channel ->
                        specimen.isPolar()
                                ? Quantiles.of(specimen.channels().part(channel)).at(0.5)
                                : 0);
        int size = specimen.grid().size();
        differences = new float[order == 2 ? 10 : 4][size];
        norms = new float[size];
        ones = Vectors.filled(size, 1);
        measure(specimen.channels());
        stiffness = weight / Math.max(Quantiles.of(norms).at(0.4), 3 * SMOOTHING * noise);
    }

    @Override
    public double curvature(int channel, double slope) {
        return strengths[channel] * stiffness * Math.pow(slope, 2 * order);
    }

    /** A channel's differences: along x and y, and for the second order then xx, xy and yy. */
    private float[] difference(int channel, int index) {
        return differences[2 * index + channel];
    }

    private int[] terms() {
        return order == 0 ? new int[] {0} : order == 1 ? new int[] {0, 1} : new int[] {2, 3, 3, 4};
    }

    private void measure(Plane channels) {
        int width = channels.grid().width();
        Arrays.fill(norms, (float) Math.pow(SMOOTHING * noise + 1e-12, 2));
        for (int c = 0; c < 2; c++) {
            if (strengths[c] > 0) {
                if (order == 0) {
                    fromEmpty(channels.part(c), c);
                } else {
                    differ(channels.part(c), 1, width, difference(c, 0));
                    differ(channels.part(c), width, width, difference(c, 1));
                }
                if (order == 2) {
                    differ(difference(c, 0), 1, width, difference(c, 2));
                    differ(difference(c, 0), width, width, difference(c, 3));
                    differ(difference(c, 1), width, width, difference(c, 4));
                }
                for (int term : terms()) {
                    Vectors.addProduct(
                            norms,
                            0,
                            (float) strengths[c],
                            difference(c, term),
                            0,
                            difference(c, term),
                            0,
                            norms.length);
                }
            }
        }
        for (int i = 0; i < norms.length; i++) {
            norms[i] = (float) Math.sqrt(norms[i]);
        }
    }

    @Override
    public double apply(Plane channels, Plane gradient) {
        measure(channels);
        int width = channels.grid().width();
        for (int c = 0; c < 2; c++) {
            if (strengths[c] > 0) {
                for (int index = order == 2 ? 2 : 0; index < differences.length / 2; index++) {
                    divide(
                            difference(c, index),
                            (float) (weight * strengths[c] * (index == 3 ? 2 : 1)),
                            norms);
                }
                if (order == 2) {
                    Arrays.fill(difference(c, 0), 0);
                    Arrays.fill(difference(c, 1), 0);
                    undiffer(difference(c, 2), 1, difference(c, 0));
                    undiffer(difference(c, 3), width, difference(c, 0));
                    undiffer(difference(c, 4), width, difference(c, 1));
                    clearEdge(difference(c, 0), 1, width);
                    clearEdge(difference(c, 1), width, width);
                }
                if (order == 0) {
                    Vectors.add(gradient.part(c), 1, difference(c, 0));
                } else {
                    undiffer(difference(c, 0), 1, gradient.part(c));
                    undiffer(difference(c, 1), width, gradient.part(c));
                }
            }
        }
        return weight * Vectors.dot(norms, ones);
    }

    private void fromEmpty(float[] values, int channel) {
        Vectors.copy(values, difference(channel, 0));
        Vectors.add(difference(channel, 0), -empty[channel], ones);
    }

    private static void divide(float[] values, float factor, float[] divisors) {
        for (int i = 0; i < values.length; i++) {
            values[i] *= factor / divisors[i];
        }
    }

    /** Forward differences, which are zero across the edge. */
    private static void differ(float[] image, int stride, int width, float[] out) {
        System.arraycopy(image, stride, out, 0, image.length - stride);
        Vectors.add(out, 0, -1, image, 0, image.length - stride);
        clearEdge(out, stride, width);
    }

    private static void clearEdge(float[] values, int stride, int width) {
        Arrays.fill(values, values.length - stride, values.length, 0);
        for (int i = width - 1; stride == 1 && i < values.length; i += width) {
            values[i] = 0;
        }
    }

    /** Adds the adjoint of {@link #differ}. */
    private static void undiffer(float[] values, int stride, float[] sum) {
        Vectors.add(sum, -1, values);
        Vectors.add(sum, stride, 1, values, 0, values.length - stride);
    }
}
