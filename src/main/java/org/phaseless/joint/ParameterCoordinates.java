package org.phaseless.joint;

import java.util.ArrayList;
import java.util.List;
import org.phaseless.math.Parameter;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/** The coordinates of a {@link Parameter}, with a Gaussian prior about its nominal values. */
final class ParameterCoordinates implements Coordinates {
    /**
     * Model errors are not independent from pixel to pixel, so the data count for less than their
     * number.
     */
    private static final double CORRELATION = 10;

    private final Parameter parameter;
    private final float[] shares;
    private final boolean gauged;
    private final float[] base;
    private final float[] scales;
    private final List<float[]> forbidden = new ArrayList<>();
    private double stiffness;

    /** The shares are each frame's energy, or 0 where it is not fitted. */
    ParameterCoordinates(Parameter parameter, float[] shares, boolean gauged) {
        this.parameter = parameter;
        this.shares = shares;
        this.gauged = gauged;
        base = parameter.values().clone();
        scales = new float[base.length];
    }

    @Override
    public int size() {
        return base.length;
    }

    @Override
    public void observe() {
        Vectors.addProduct(scales, 0, 1, parameter.gradient(), 0, parameter.gradient(), 0, size());
    }

    @Override
    public void whiten(int probes, double variance) {
        Vectors.scale(scales, 1.0 / probes);
        float[] curvature =
                switch (parameter.layout()) {
                    case SHARED -> Vectors.of(size(), i -> 2 * scales[i]);
                    case PER_FRAME -> pooled();
                    case IMAGE -> smoothed();
                };
        stiffness =
                CORRELATION * variance / Math.max(1e-20, parameter.spread() * parameter.spread());
        for (int i = 0; i < size(); i++) {
            scales[i] = curvature[i] > 0 ? (float) (1 / Math.sqrt(curvature[i] + stiffness)) : 0;
        }
        for (float[] gauge : gauged ? parameter.gauges() : List.<float[]>of()) {
            float[] direction = Vectors.of(size(), i -> gauge[i] * scales[i]);
            Vectors.normalise(direction);
            if (Vectors.normalise(allowed(direction)) > 1e-3) {
                forbidden.add(direction);
            }
        }
    }

    /** A few probes say little about one number, so each frame also gets its share of the total. */
    private float[] pooled() {
        float[] own = Vectors.of(size(), j -> shares[j] > 0 ? scales[j] : 0);
        double perShare = Vectors.mean(own) / (Vectors.mean(shares) + 1e-30);
        return Vectors.of(size(), j -> 0.7 * own[j] + 0.7 * perShare * shares[j]);
    }

    /**
     * Each pixel's own curvature, but no less than is usual. A pupil has a few pixels that are far
     * stiffer.
     */
    private float[] smoothed() {
        int pixels = size() / 2;
        float[] own = Vectors.of(pixels, i -> (scales[i] + scales[pixels + i]) / 2);
        double usual = Quantiles.of(own, own).at(0.6);
        return Vectors.of(
                size(), i -> own[i % pixels] > 0 ? Math.max(usual, 0.7 * own[i % pixels]) : 0);
    }

    private float[] allowed(float[] w) {
        forbidden.forEach(direction -> Vectors.add(w, -Vectors.dot(w, direction), direction));
        return w;
    }

    @Override
    public void move(float[] w, int from) {
        Vectors.copy(base, parameter.values());
        Vectors.addProduct(parameter.values(), 0, 1, scales, 0, w, from, size());
    }

    @Override
    public double gradient(float[] out, int from) {
        float[] away = parameter.values().clone();
        Vectors.add(away, -1, parameter.nominal());
        double prior = stiffness * Vectors.dot(away, away) / 2;
        Vectors.combine(away, stiffness, 1, parameter.gradient());
        Vectors.multiply(away, scales);
        System.arraycopy(allowed(away), 0, out, from, size());
        return prior;
    }
}
