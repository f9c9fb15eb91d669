package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * A step of stochastic gradient descent on the array and the window of a {@link Scan}, from a few
 * frames. Each pixel's step is divided by its curvature in that batch.
 */
final class BatchStep {
    static final int FRAMES = 6;

    /**
     * The shares of the largest curvature that are added to all, so that dim pixels do not leap.
     */
    private static final double ARRAY_DAMPING = 0.8;

    private static final double WINDOW_DAMPING = 0.05;

    /** The window's rate, over the array's. */
    private static final double WINDOW_RATE = 0.6;

    /**
     * What one frame adds: a step of its patch, a gradient in the window, and its curvature there.
     */
    private record Share(Plane step, Plane pull, float[] curvature) {}

    private final Plane array;
    private final Plane window;
    private final Grid size;
    private final int[][] anchors;
    private final double rate;
    private final List<Share> shares;
    private final float[] light;
    private int[] batch = new int[0];
    private double damping;

    /** The anchors are each patch's first row, and its first column. */
    BatchStep(Plane array, Plane window, int[][] anchors, double rate) {
        this.array = array;
        this.window = window;
        this.anchors = anchors;
        this.rate = rate;
        size = window.grid();
        light = new float[size.size()];
        shares =
                Stream.generate(() ->
                                new Share(new Plane(size), new Plane(size), new float[size.size()]))
                        .limit(FRAMES)
                        .toList();
    }

    void begin(int[] frames) {
        batch = frames;
        damping = ARRAY_DAMPING * largest(window.intensity(light));
    }

    /**
     * Takes the gradients of the batch's frame i in its patch and in the window. Threads may call
     * it at once.
     */
    void take(int i, Plane inPatch, Plane inWindow) {
        Share share = shares.get(i);
        int row = anchors[0][batch[i]], column = anchors[1][batch[i]];
        Arrays.fill(share.curvature, 0);
        for (int other : batch) {
            addLight(share.curvature, anchors[0][other] - row, anchors[1][other] - column);
        }
        share.step.set(inPatch).weigh(steps(share.curvature, rate, damping));
        share.pull.cutFrom(array, row, column).intensity(share.curvature);
        share.pull.set(inWindow);
    }

    /** Adds what falls on a patch from a window that lies so far down and right of it. */
    private void addLight(float[] cover, int down, int right) {
        int width = size.width(), run = width - Math.abs(right);
        for (int y = Math.max(0, down); run > 0 && y < size.height() + Math.min(0, down); y++) {
            Vectors.add(
                    cover,
                    y * width + Math.max(0, right),
                    1,
                    light,
                    (y - down) * width + Math.max(0, -right),
                    run);
        }
    }

    /** The array and the window move side by side. */
    void finish() {
        List<Runnable> moves = List.of(this::moveArray, this::moveWindow);
        Parallel.forEach(moves.size(), i -> moves.get(i).run());
    }

    private void moveArray() {
        for (int i = 0; i < batch.length; i++) {
            array.paste(shares.get(i).step, anchors[0][batch[i]], anchors[1][batch[i]]);
        }
    }

    private void moveWindow() {
        Share sum = shares.getFirst();
        for (Share share : shares.subList(1, batch.length)) {
            sum.pull.add(1, share.pull);
            Vectors.add(sum.curvature, 1, share.curvature);
        }
        window.add(
                1,
                sum.pull.weigh(
                        steps(
                                sum.curvature,
                                WINDOW_RATE * rate,
                                WINDOW_DAMPING * largest(sum.curvature))));
    }

    private static double largest(float[] values) {
        float largest = 1e-30f;
        for (float value : values) {
            largest = Math.max(largest, value);
        }
        return largest;
    }

    /** Turns curvatures into the factors of a step downhill, in place. */
    private static float[] steps(float[] curvatures, double rate, double damping) {
        float factor = (float) -rate, least = (float) damping;
        for (int i = 0; i < curvatures.length; i++) {
            curvatures[i] = factor / (curvatures[i] + least);
        }
        return curvatures;
    }
}
