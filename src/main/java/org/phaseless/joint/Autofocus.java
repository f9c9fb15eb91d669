package org.phaseless.joint;

import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.instrument.Light;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Finds the distance at which a field is sharpest. Propagation keeps the energy of its gradient,
 * and focus gathers that energy on edges, so the gradient's fourth power peaks there, for absorbing
 * and for transparent objects alike.
 */
final class Autofocus {
    /** Larger fields are searched at this size first. */
    private static final int COARSE = 512;

    /** Nearer than this many depths of focus, a hologram's own noise is as sharp as a particle. */
    private static final int NEAREST = 4;

    private Autofocus() {}

    /**
     * How far the field lies behind the sharpest plane. A hologram looks the same from either side,
     * so gets a positive distance.
     */
    static double distance(Plane field, Light light, boolean hologram, Runnable watch) {
        Grid grid = field.grid();
        int factor = Math.ceilDiv(Math.max(grid.height(), grid.width()), COARSE);
        Grid square = new Grid(grid.height() / factor, grid.width() / factor);
        double[] range = range(square, light.binned(factor), hologram);
        double best =
                scan(
                        factor == 1 ? field : field.resampled(square),
                        light.binned(factor),
                        range,
                        watch);
        double step = depth(square, light.binned(factor), best);
        while (step > depth(grid, light, best) / 8) {
            double centre = best;
            double width = step;
            best =
                    scan(
                            field,
                            light,
                            IntStream.rangeClosed(-3, 3)
                                    .mapToDouble(i -> centre + i * width / 3)
                                    .toArray(),
                            watch);
            step /= 3;
        }
        return hologram
                ? new HologramFocus(field, light, watch)
                        .distance(best, range[0], range[range.length - 1])
                : best;
    }

    /**
     * The depth of focus, for the steepest ray that both the pixels and the field's width allow.
     */
    private static double depth(Grid grid, Light light, double distance) {
        double sine =
                Math.min(
                        Math.min(light.na(), light.aperture(0.25)) / light.index(),
                        Math.sin(
                                Math.atan2(
                                        grid.shorterSide() * light.pixel() / 2,
                                        Math.abs(distance))));
        return light.wavelength() / light.index() / (2 * sine * sine);
    }

    /** Out to where the field holds only a few Fresnel zones. */
    private static double[] range(Grid grid, Light light, boolean hologram) {
        double farthest =
                Math.pow(grid.shorterSide() * light.pixel(), 2)
                        * light.index()
                        / (24 * light.wavelength());
        double[] ahead =
                DoubleStream.iterate(
                                hologram ? NEAREST * depth(grid, light, 0) : 0,
                                z -> z < farthest,
                                z -> z + depth(grid, light, z))
                        .toArray();
        if (ahead.length == 0) {
            throw new BadInputException(
                    "The field is too small to find its focus; give the option 'distances'.");
        }
        return hologram
                ? ahead
                : Arrays.stream(ahead).flatMap(z -> DoubleStream.of(z, -z)).toArray();
    }

    private static double scan(Plane field, Light light, double[] distances, Runnable watch) {
        Grid grid = field.grid();
        DoubleFunction<Plane> propagator =
                light.propagator(
                        field.copy()
                                .forward()
                                .weigh(grid.spectrum((y, x) -> Math.exp(-12 * (y * y + x * x))))
                                .backward()
                                .scale(1.0 / grid.size()));
        float usual = (float) Quantiles.of(field.intensity()).at(0.6);
        float[] sharpness = new float[distances.length];
        Parallel.forEach(
                distances.length,
                i -> {
                    watch.run();
                    Plane plane = propagator.apply(-distances[i]);
                    // A clear bead is a lens, whose own focus is sharper than its edge; but no
                    // specimen adds light.
                    float[] factors = plane.intensity();
                    for (int p = 0; p < factors.length; p++) {
                        factors[p] = Math.min(1, usual / Math.max(factors[p], 1e-20f));
                    }
                    plane.weigh(factors);
                    float[] slope = new Plane(grid).cutFrom(plane, 1, 0).add(-1, plane).intensity();
                    Vectors.add(
                            slope,
                            1,
                            new Plane(grid).cutFrom(plane, 0, 1).add(-1, plane).intensity());
                    sharpness[i] = (float) -Vectors.norm(slope);
                });
        return distances[Vectors.order(sharpness)[0]];
    }
}
