package org.phaseless.image;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Unwraps a phase image along its most reliable paths first (after Herraez and others, 2002), so
 * that noise where there is no light does not spread. The result differs from the wrapped phase
 * only by whole turns.
 */
public final class PhaseUnwrapper {
    private static final double TURN = 2 * Math.PI;

    private final float[] phase;

    /** A forest of pixels that are already joined, and each one's turns relative to its parent. */
    private final int[] parent;

    private final int[] turns;
    private final byte[] height;

    private PhaseUnwrapper(float[] phase) {
        this.phase = phase;
        parent = IntStream.range(0, phase.length).toArray();
        turns = new int[phase.length];
        height = new byte[phase.length];
    }

    /** The unwrapped phase of a complex image, in radians. */
    public static float[] of(float[] re, float[] im, int width) {
        float[] amplitude = new float[re.length];
        float[] phase = new float[re.length];
        boolean wraps = false;
        for (int i = 0; i < re.length; i++) {
            amplitude[i] = (float) Math.sqrt((double) re[i] * re[i] + (double) im[i] * im[i]);
            phase[i] = amplitude[i] == 0 ? 0 : (float) Math.atan2(im[i], re[i]);
            wraps |=
                    (i % width > 0 && Math.abs(phase[i] - phase[i - 1]) > Math.PI)
                            || (i >= width && Math.abs(phase[i] - phase[i - width]) > Math.PI);
        }
        if (wraps) {
            unwrap(phase, amplitude, width);
        }
        return phase;
    }

    private static void unwrap(float[] phase, float[] amplitude, int width) {
        PhaseUnwrapper forest = new PhaseUnwrapper(phase);
        // Each edge is its cost, as float bits that sort like integers, above its pixel and
        // direction.
        long[] edges = new long[2 * phase.length];
        int count = 0;
        for (int edge = 0; edge < edges.length; edge++) {
            int a = edge / 2;
            int b = neighbour(edge, width);
            if (b < phase.length
                    && (edge % 2 == 1 || b % width != 0)
                    && amplitude[a] > 0
                    && amplitude[b] > 0) {
                double jump = Math.abs(phase[a] - phase[b]);
                float cost =
                        (float)
                                ((0.1 + Math.min(jump, TURN - jump))
                                        / (Math.min(amplitude[a], amplitude[b]) + 1e-30));
                edges[count++] = ((long) Float.floatToIntBits(cost) << 32) | edge;
            }
        }
        Arrays.sort(edges, 0, count);
        for (int i = 0; i < count; i++) {
            forest.join((int) edges[i] / 2, neighbour((int) edges[i], width));
        }
        forest.apply();
    }

    private static int neighbour(int edge, int width) {
        return edge / 2 + (edge % 2 == 0 ? 1 : width);
    }

    /** Finds a pixel's root, and leaves the pixel directly under it. */
    private int root(int pixel) {
        int above = parent[pixel];
        if (above != pixel) {
            parent[pixel] = root(above);
            turns[pixel] += turns[above];
        }
        return parent[pixel];
    }

    private void join(int a, int b) {
        int rootA = root(a);
        int rootB = root(b);
        if (rootA == rootB) {
            return;
        }
        int bAboveA = (int) Math.round((phase[a] - phase[b]) / TURN) + turns[a] - turns[b];
        if (height[rootA] < height[rootB]) {
            parent[rootA] = rootB;
            turns[rootA] = -bAboveA;
        } else {
            parent[rootB] = rootA;
            turns[rootB] = bAboveA;
            height[rootA] = (byte) Math.max(height[rootA], height[rootB] + 1);
        }
    }

    /** Adds the turns, less their mean over each lit island, so that it stays near zero. */
    private void apply() {
        long[] sums = new long[phase.length];
        int[] counts = new int[phase.length];
        for (int pixel = 0; pixel < phase.length; pixel++) {
            counts[root(pixel)]++;
            sums[parent[pixel]] += turns[pixel];
        }
        for (int pixel = 0; pixel < phase.length; pixel++) {
            phase[pixel] +=
                    (float)
                            (TURN
                                    * (turns[pixel]
                                            - Math.rint(
                                                    (double) sums[parent[pixel]]
                                                            / counts[parent[pixel]])));
        }
    }
}
