package org.phaseless.joint;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.instrument.Light;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Checks a hologram's sharpest plane. A large specimen overlaps its twin image, and may be a lens
 * or cast a bright spot that is sharper than it is. But only at the true distance does a specimen
 * that adds no light, and has little variation, explain the hologram.
 */
final class HologramFocus {
    private static final int SIDE = 192;
    private static final int STEPS = 70;
    private static final double MOMENTUM = 0.9;

    /** The ratio between the distances that are tried first. */
    private static final double RATIO = 1.2;

    private final Light light;
    private final Grid grid;
    private final float[] amplitudes;
    private final float contrast;
    private final Runnable watch;

    HologramFocus(Plane field, Light light, Runnable watch) {
        int factor = Math.ceilDiv(Math.max(field.grid().height(), field.grid().width()), SIDE);
        this.light = light.binned(factor);
        this.watch = watch;
        grid =
                new Grid(
                        Math.max(1, field.grid().height() / factor),
                        Math.max(1, field.grid().width() / factor));
        amplitudes = field.resampled(grid).amplitude();
        Vectors.scale(amplitudes, 1 / (Quantiles.of(amplitudes).at(0.5) + 1e-30));
        contrast =
                (float)
                        (Math.sqrt(
                                        Plane.of(grid, amplitudes)
                                                        .add(-1, new Plane(grid).fill(1))
                                                        .energy()
                                                / grid.size())
                                + 1e-9);
    }

    /** The sharpest distance unless the cost has a clearly deeper dip elsewhere in the range. */
    double distance(double sharpest, double nearest, double farthest) {

        List<Double> tried = Stream.iterate(nearest, z -> z <= farthest, z -> z * RATIO).toList();
        List<Double> costs = Parallel.map(tried, this::cost);
        // From very near, any hologram is nearly its own specimen, so only dips count.
        double best =
                IntStream.range(1, tried.size() - 1)
                        .filter(i -> costs.get(i) < Math.min(costs.get(i - 1), costs.get(i + 1)))
                        .boxed()
                        .min(Comparator.comparing(costs::get))
                        .map(tried::get)
                        .orElse(sharpest);
        for (double ratio = Math.sqrt(RATIO); ratio > 1.01; ratio = Math.sqrt(ratio)) {
            best = cheapest(List.of(best, best / ratio, best * ratio));
        }
        // Two measures that agree outweigh the allowance for distance.
        boolean confirmed =
                cheapest(List.of(sharpest, sharpest / RATIO, sharpest * RATIO)) == sharpest
                        && cost(sharpest) / Math.sqrt(sharpest) < cost(best) / Math.sqrt(best);
        return !confirmed
                        && Math.abs(best / sharpest - 1) > 0.05
                        && (cost(best) < 0.97 * cost(sharpest) || sharpest < nearest * RATIO)
                ? best
                : sharpest;
    }

    private double cheapest(List<Double> distances) {
        List<Double> costs = Parallel.map(distances, this::cost);
        return distances.get(costs.indexOf(Collections.min(costs)));
    }

    /** The misfit plus the variation, after accelerated gradient steps on both. */
    private double cost(double distance) {
        watch.run();
        Plane transfer =
                Plane.phasors(grid, grid.spectrum((y, x) -> distance * light.axial(y, x)))
                        .scale(1.0 / grid.size());
        Plane x = new Plane(grid).fill(1), previous = x.copy(), u = new Plane(grid);
        float[] factors = new float[grid.size()];
        double cost = 0;
        for (int step = 0; step < STEPS; step++) {
            Plane ahead = previous.scale(-MOMENTUM).add(1 + MOMENTUM, x);
            u.setProduct(u.set(ahead).forward(), transfer).backward().intensity(factors);
            for (int i = 0; i < factors.length; i++) {
                factors[i] = 1 - amplitudes[i] / (float) Math.sqrt(factors[i] + 1e-12f);
            }
            cost = u.weigh(factors).energy() / 2;
            cost += addVariation(ahead, u.setConjugateProduct(u.forward(), transfer).backward());
            ahead.add(-0.45, u).intensity(factors);
            for (int i = 0; i < factors.length; i++) {
                factors[i] = 1 / (float) Math.sqrt(Math.max(1, factors[i]));
            }
            previous = x;
            x = ahead.weigh(factors);
        }
        // From twice as far, half of a weak and smooth phase gives nearly the same hologram.
        return cost * Math.sqrt(distance);
    }

    /** Returns the smoothed total variation above that of a flat image, and adds its gradient. */
    private double addVariation(Plane x, Plane gradient) {
        float weight = 0.1f * contrast, smoothing = 8 * weight;
        Plane down = new Plane(grid).cutFrom(x, 1, 0).add(-1, x),
                right = new Plane(grid).cutFrom(x, 0, 1).add(-1, x);
        float[] sizes = down.intensity(), other = right.intensity();
        for (int i = 0; i < sizes.length; i++) {
            other[i] = (float) Math.sqrt(sizes[i] + other[i] + smoothing * smoothing);
            sizes[i] = weight / other[i];
        }
        gradient.add(-1, down.weigh(sizes))
                .add(-1, right.weigh(sizes))
                .paste(down, 1, 0)
                .paste(right, 0, 1);
        return weight * (Vectors.mean(other) - smoothing) * other.length;
    }
}
