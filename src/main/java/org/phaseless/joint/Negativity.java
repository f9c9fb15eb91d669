package org.phaseless.joint;

import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/** Keeps a real object from going below zero. */
final class Negativity implements Penalty {
    /** Relative to the data's curvature. */
    private static final double STRENGTH = 5;

    private double weight;
    private double share;

    @Override
    public void prepare(Specimen specimen, double[] curvature) {
        weight = STRENGTH * curvature[0];
        float[] values = specimen.channels().re();
        share = Vectors.mean(Vectors.of(values.length, i -> values[i] <= 0 ? 1 : 0));
    }

    @Override
    public double curvature(int channel, double slope) {
        return weight * share / 2;
    }

    @Override
    public double apply(Plane channels, Plane gradient) {
        float[] values = channels.re();
        float[] below = new float[values.length];
        for (int i = 0; i < below.length; i++) {
            below[i] = Math.min(values[i], 0);
        }
        Vectors.add(gradient.re(), weight, below);
        return weight * Vectors.dot(below, below) / 2;
    }
}
