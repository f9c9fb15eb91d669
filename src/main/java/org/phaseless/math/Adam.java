package org.phaseless.math;

/** Adam (Kingma and Ba, 2015), with beta 0.9 and 0.999, on each row of a batch. */
public final class Adam {
    private final float[][] first;
    private final float[][] second;
    private final double rate;
    private int steps;

    public Adam(int rows, int size, double rate) {
        first = new float[rows][size];
        second = new float[rows][size];
        this.rate = rate;
    }

    /** Moves each row of x one step against its gradient. */
    public void step(float[][] x, float[][] gradient) {
        steps++;
        float stride = (float) (rate / (1 - Math.pow(0.9, steps)));
        float unbias = (float) (1 / (1 - Math.pow(0.999, steps)));
        for (int row = 0; row < first.length; row++) {
            step(x[row], gradient[row], first[row], second[row], stride, unbias);
        }
    }

    private static void step(
            float[] x, float[] g, float[] mean, float[] square, float stride, float unbias) {
        for (int i = 0; i < x.length; i++) {
            mean[i] += 0.1f * (g[i] - mean[i]);
            square[i] += 0.001f * (g[i] * g[i] - square[i]);
            x[i] -= stride * mean[i] / ((float) Math.sqrt(square[i] * unbias) + 1e-8f);
        }
    }
}
