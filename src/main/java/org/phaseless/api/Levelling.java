package org.phaseless.api;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.PhaseUnwrapper;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.SmallMatrices;
import org.phaseless.math.Vectors;
import org.phaseless.option.Region;

/**
 * One image's unwrapped phase, and its background: the third of the lit pixels that lie closest to
 * a plane, found by least trimmed squares.
 */
public final class Levelling {
    /** What is taken off. */
    public enum Mode {
        AUTO,
        NONE,
        OFFSET,
        PLANE
    }

    private static final int SAMPLE = 16_000;
    private static final double BACKGROUND = 0.35;

    /**
     * A background is flat if it keeps this close to its plane, as a share of the phase's range.
     */
    private static final double FLAT = 0.03;

    /** In radians across the field. */
    private static final double STEEP = 1;

    private final Plane field;
    private final Grid grid;
    private final float[] phase;
    private final int[] lit;

    Levelling(Plane field, float[] light) {
        this.field = field;
        grid = field.grid();
        phase = PhaseUnwrapper.of(field.re(), field.im(), grid.width());
        float[] amplitude = field.amplitude();
        double dim = 0.3 * Quantiles.of(amplitude).at(0.8);
        int[] bright =
                Quantiles.sample(
                        phase.length,
                        SAMPLE,
                        i -> amplitude[i] >= dim && (light.length == 0 || light[i] > 0.25));
        lit = bright.length > 0 ? bright : Quantiles.sample(phase.length, SAMPLE, _ -> true);
    }

    /**
     * Over time, all images are levelled alike, on the pixels that are background in most of them.
     */
    static void apply(
            List<Levelling> images, Mode mode, @Nullable Region region, boolean overTime) {
        for (List<Levelling> series :
                mode == Mode.NONE
                        ? List.<List<Levelling>>of()
                        : overTime ? List.of(images) : images.stream().map(List::of).toList()) {
            Grid grid = series.getFirst().grid;
            boolean tilted =
                    mode == Mode.PLANE
                            || (mode == Mode.AUTO
                                    && 2
                                                    * series.stream()
                                                            .filter(Levelling::hasFlatBackground)
                                                            .count()
                                            > series.size());
            int[] background =
                    region != null
                            ? Quantiles.sample(
                                    grid.size(),
                                    SAMPLE,
                                    i -> region.contains(i / grid.width(), i % grid.width()))
                            : common(series, tilted);
            // A small rectangle fixes the offset, but would tip the whole field by its own noise.
            boolean ownTilt = tilted && region != null && mode == Mode.AUTO;
            int[] flat = ownTilt ? common(series, true) : background;
            for (Levelling image : series) {
                image.subtract(image.fit(flat, tilted));
                if (ownTilt) {
                    image.subtract(image.fit(background, false));
                }
            }
        }
    }

    private static int[] common(List<Levelling> series, boolean tilted) {
        int[] votes = new int[series.getFirst().phase.length];
        series.forEach(image -> Arrays.stream(image.background(tilted)).forEach(i -> votes[i]++));
        int enough = (Arrays.stream(votes).max().orElseThrow() + 1) / 2;
        return IntStream.range(0, votes.length).filter(i -> votes[i] >= enough).toArray();
    }

    private boolean hasFlatBackground() {
        int[] background = background(true);
        double[] plane = fit(background, true);
        Quantiles all = Quantiles.of(residuals(lit, plane));
        Quantiles own = Quantiles.of(residuals(background, plane));
        double band = FLAT * (all.at(0.999) - all.at(0.001));
        // A slight tilt may be the specimen's own, unless most of the field is empty.
        boolean steep =
                Math.abs(plane[1]) * grid.height() + Math.abs(plane[2]) * grid.width() > STEEP;
        return own.at(1) - own.at(0) < 2 * band
                && (steep || all.rank((float) (2 * band)) - all.rank((float) (-2 * band)) > 0.8);
    }

    private int[] background(boolean tilted) {
        double[] plane = {
            0,
            tilted ? slope(grid.height() / 4 * grid.width(), grid.height() / 4) : 0,
            tilted ? slope(grid.width() / 4, grid.width() / 4) : 0
        };
        plane[0] = mode(residuals(lit, plane));
        int[] inliers = lit;
        for (int round = 0; round < 12; round++) {
            float[] misses = Vectors.moduli(residuals(lit, plane), new float[lit.length]);
            double limit = Quantiles.of(misses).at(BACKGROUND);
            inliers =
                    IntStream.range(0, lit.length)
                            .filter(k -> misses[k] <= limit)
                            .map(k -> lit[k])
                            .toArray();
            plane = fit(inliers, tilted);
        }
        return inliers;
    }

    /** The commonest rise over so many pixels. */
    private double slope(int stride, int pixels) {
        int[] from =
                Arrays.stream(lit)
                        .filter(i ->
                                i + stride < phase.length
                                        && (stride >= grid.width()
                                                || i % grid.width() + stride < grid.width()))
                        .toArray();
        return pixels == 0 || from.length == 0
                ? 0
                : mode(Vectors.of(from.length, k -> phase[from[k] + stride] - phase[from[k]]))
                        / pixels;
    }

    /** The middle of the narrowest range that holds a quarter of the values. */
    private static double mode(float[] values) {
        Quantiles quantiles = Quantiles.of(values);
        return quantiles.at(
                0.125
                        + Vectors.order(
                                        Vectors.of(
                                                76,
                                                k ->
                                                        quantiles.at(k / 100.0 + 0.25)
                                                                - quantiles.at(k / 100.0)))[0]
                                / 100.0);
    }

    private double height(double[] plane, int pixel) {
        int row = pixel / grid.width();
        return plane[0] + plane[1] * row + plane[2] * (pixel % grid.width());
    }

    private float[] residuals(int[] pixels, double[] plane) {
        return Vectors.of(pixels.length, k -> phase[pixels[k]] - height(plane, pixels[k]));
    }

    /** The offset, and the slopes down and to the right. */
    private double[] fit(int[] pixels, boolean tilted) {
        double[][] normal = {{1e-9, 0, 0}, {0, 1e-3, 0}, {0, 0, 1e-3}};
        double[] target = new double[3];
        for (int i : pixels) {
            int row = i / grid.width();
            double[] basis = {1, tilted ? row : 0, tilted ? i % grid.width() : 0};
            for (int k = 0; k < 9; k++) {
                normal[k / 3][k % 3] += basis[k / 3] * basis[k % 3];
                target[k % 3] += k < 3 ? basis[k] * phase[i] : 0;
            }
        }
        SmallMatrices.invert(normal);
        return SmallMatrices.multiply(normal, target);
    }

    private void subtract(double[] plane) {
        float[] heights = grid.fill((y, x) -> plane[0] + plane[1] * y + plane[2] * x);
        Vectors.add(phase, -1, heights);
        field.tilt(-plane[1], -plane[2]).rotate(-plane[0]);
    }

    /** Whether the phase falls far below its background, and hardly rises above it. */
    boolean isMostlyNegative() {
        Quantiles values = Quantiles.of(Vectors.select(phase, lit));
        double depth = values.at(0.5) - values.at(0.002);
        return depth > 0.5 && depth > 4 * (values.at(0.998) - values.at(0.5));
    }

    float[] phase() {
        return phase;
    }

    Plane field() {
        return field;
    }
}
