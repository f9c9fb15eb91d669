package org.phaseless.instrument;

import java.util.Comparator;
import java.util.stream.IntStream;
import org.phaseless.math.Vectors;

/**
 * Chooses the frames that a fit may not see. Scattered pixels of a frame could be predicted even
 * with the wrong geometry.
 */
public final class HeldFrames {
    /** With fewer frames, those that are left no longer fix a complex object. */
    public static final int FEWEST = 4;

    private static final int EVERY = 12;

    private HeldFrames() {}

    /** None if there are too few. */
    public static int[] of(Microscope microscope) {
        return switch (microscope) {
            case Microscope.Focus focus -> plane(focus.distances());
            case Microscope.Fpm fpm -> scattered(byRadius(fpm.leds().seenFrom(0, 0), 0, 0));
            case Microscope.Ptycho ptycho -> scattered(fromCentre(ptycho.positions()));
            case Microscope.Fourier _ -> new int[0];
        };
    }

    /**
     * The plane between two others that is farthest from the nearer of them, so that neither gives
     * it away.
     */
    private static int[] plane(float[] z) {
        int[] order = Vectors.order(z);
        return z.length < FEWEST
                ? new int[0]
                : IntStream.range(1, z.length - 1)
                        .boxed()
                        .max(
                                Comparator.comparingDouble(i ->
                                        Math.min(
                                                        z[order[i]] - z[order[i - 1]],
                                                        z[order[i + 1]] - z[order[i]])
                                                + 1e-3 * Math.abs(z[order[i]])))
                        .stream()
                        .mapToInt(i -> order[i])
                        .toArray();
    }

    private static int[] scattered(int[] order) {
        return IntStream.range(0, order.length < 2 * FEWEST ? 0 : order.length)
                .filter(i -> i % EVERY == 3)
                .map(i -> order[i])
                .sorted()
                .toArray();
    }

    /** The frames, from the middle of a scan outwards. */
    public static int[] fromCentre(float[][] positions) {
        return byRadius(positions, Vectors.mean(positions[0]), Vectors.mean(positions[1]));
    }

    /** The frames in the order of their distance from a point. */
    public static int[] byRadius(float[][] positions, double y, double x) {
        return Vectors.order(
                Vectors.of(
                        positions[0].length,
                        j -> Math.hypot(positions[0][j] - y, positions[1][j] - x)));
    }
}
