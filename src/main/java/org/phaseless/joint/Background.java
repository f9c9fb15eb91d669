package org.phaseless.joint;

import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Levels the background of a hologram's phase. The light that a ripple of phase moves falls with
 * the square of its frequency, so noise leaves broad hills in a large field, too gentle for any
 * local prior to mind. A smooth surface is laid through the background and taken off, as closely as
 * the hologram allows, by Akaike's criterion.
 */
final class Background {
    /** The surface is found on a grid of about so many pixels a side. */
    private static final int SIDE = 96;

    /** A ripple of fewer pixels than this is the prior's business. */
    private static final int SHORTEST = 80;

    private static final int ITERATIONS = 60;
    private static final double FINER = 1.4;

    private final JointFit fit;
    private final Grid coarse;
    private final float[] samples;
    private final float[] surface;

    private Background(JointFit fit) {
        this.fit = fit;
        Grid grid = fit.specimen().grid();
        double step = Math.max(1, Math.sqrt(grid.size()) / SIDE);
        coarse =
                new Grid(
                        (int) Math.ceil(grid.height() / step),
                        (int) Math.ceil(grid.width() / step));
        samples =
                coarse.fill((y, x) ->
                        grid.between(
                                fit.specimen().channels().im(),
                                y * grid.height() / coarse.height(),
                                x * grid.width() / coarse.width()));
        surface = Vectors.filled(coarse.size(), Quantiles.of(samples).at(0.5));
    }

    /** Leaves alone all but a single hologram whose phase no support pins down. */
    static void level(JointFit fit) {
        if (fit.isHologram() && fit.specimen().isPolar() && fit.goal().support().length == 0) {
            new Background(fit).level();
        }
    }

    private void level() {
        float[] phase = fit.specimen().channels().im();
        float[] found = phase.clone();
        float[] best = phase.clone();
        double loss = loss();
        double least = 0;
        double most = Math.min(Math.sqrt(phase.length) / SHORTEST, coarse.shorterSide() / 4.0);
        for (double cycles = 1; cycles < most; cycles *= FINER) {
            double cutoff = cycles / Math.sqrt(coarse.size());
            float[] filter =
                    coarse.spectrum(
                            (y, x) -> 1 / (1 + Math.pow((y * y + x * x) / (cutoff * cutoff), 3)));
            double freedom = Vectors.mean(filter) * filter.length;
            follow(filter);
            Vectors.copy(found, phase);
            Vectors.add(phase, -1, Plane.of(coarse, surface).resampled(fit.specimen().grid()).re());
            double criterion = (loss() / loss - 1) * fit.optics().frame().size() - 2 * freedom;

            if (criterion < least) {
                least = criterion;
                Vectors.copy(phase, best);
            }
        }
        Vectors.copy(best, phase);
    }

    /** Moves the surface to where the samples crowd, so that objects do not lift it. */
    private void follow(float[] filter) {
        Plane plane = new Plane(coarse);
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            float[] miss = Vectors.of(samples.length, i -> samples[i] - surface[i]);
            double width =
                    3 * Quantiles.of(Vectors.moduli(miss, new float[miss.length])).at(0.4) + 1e-9;
            plane.fill(0);
            for (int i = 0; i < miss.length; i++) {
                double ratio = miss[i] / width;
                plane.re()[i] =
                        (float) (surface[i] + miss[i] / (1 + ratio * ratio * ratio * ratio));
            }
            Vectors.copy(
                    plane.forward().weigh(filter).backward().scale(1.0 / miss.length).re(),
                    surface);
        }
    }

    private double loss() {
        fit.goal().checkCancelled();
        return fit.optics().sweep(fit.specimen().draw(), fit.frames(), fit.camera(), null);
    }
}
