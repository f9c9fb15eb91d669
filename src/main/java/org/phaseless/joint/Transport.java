package org.phaseless.joint;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.Propagation;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * Follows the light from plane to plane: for a first object, and to find where a plane has drifted.
 */
final class Transport {
    private Transport() {}

    /**
     * The nearest plane's amplitude, and the phase that moves light as the nearest planes show
     * (Teague, 1983).
     */
    static Specimen start(Propagation optics, CameraLoss level, int[] order, ObjectKind kind) {
        float[] z = optics.distances().values();
        Grid frame = optics.frame();
        Grid grid = optics.grid();
        int a = order[order.length > 2 ? 1 : 0];
        int b = order[Math.min(2, order.length - 1)];
        IntFunction<float[]> even =
                j -> {
                    float[] amplitudes =
                            frame.rolled(
                                    level.frames().filled(j, level.amplitudes(j)),
                                    -Math.round(optics.drift().getFirst().values()[j]),
                                    -Math.round(optics.drift().getLast().values()[j]));
                    Vectors.scale(amplitudes, Math.exp(-level.brightness().values()[j] / 2));
                    return amplitudes;
                };
        float[] near = even.apply(order[0]);
        double mean = Vectors.mean(near) + 1e-9;
        Plane channels = new Plane(grid).fill(mean);
        double area =
                optics.light().wavelength()
                        / optics.light().index()
                        / Math.pow(optics.light().pixel(), 2);
        // Far from focus a frame says nothing of the amplitude's detail.
        float[] blurred = frame.blurred(near, Math.sqrt(area * Math.abs(z[order[0]])));
        grid.paste(channels.re(), 0, 0, frame, Vectors.of(near.length, i -> blurred[i] - mean));
        if (z[a] != z[b] && kind.isComplex()) {
            float[] from = even.apply(a);
            float[] to = even.apply(b);
            Plane change = new Plane(grid);
            grid.paste(
                    change.re(),
                    0,
                    0,
                    frame,
                    Vectors.of(from.length, i -> (to[i] - from[i]) / mean));
            double reach = Math.PI * area * Math.max(Math.abs(z[a]), Math.abs(z[b]));
            float[] inverse =
                    grid.spectrum((y, x) -> {
                        double transfer = Math.PI * area * (z[b] - z[a]) * (y * y + x * x);
                        return Math.exp(-Math.pow(reach * (y * y + x * x), 2))
                                * transfer
                                / (transfer * transfer + 4e-4)
                                / grid.size();
                    });
            Vectors.copy(change.forward().weigh(inverse).backward().re(), channels.im());
        }
        if (kind == ObjectKind.PHASE) {
            Arrays.fill(channels.re(), (float) mean);
        }
        return new Specimen(Specimen.formOf(kind), channels);
    }

    /** Moves each plane to where its prediction matches it best, and then refines that. */
    static void register(JointFit fit, int[] planes, List<Parameter> free) {

        List<Parameter> drift = ((Propagation) fit.optics()).drift();
        if (free.containsAll(drift) && planes.length > 0) {
            fit.predict(planes)
                    .forEach((j, predicted) -> {
                        int[] shift = displacement(fit.camera(), j, predicted);
                        drift.getFirst().values()[j] += shift[0];
                        drift.getLast().values()[j] += shift[1];
                    });
        }
        fit.align(planes, free);
    }

    /**
     * Planes near focus look alike, unless a clear specimen turns its contrast; so each may be set
     * against the nearest.
     */
    static void registerOnImages(Propagation optics, CameraLoss level, int nearest, int[] planes) {
        for (int j : planes) {
            int[] shift =
                    displacement(
                            level, j, level.frames().filled(nearest, level.amplitudes(nearest)));
            optics.drift().getFirst().values()[j] = shift[0];
            optics.drift().getLast().values()[j] = shift[1];
        }
    }

    private static int[] displacement(CameraLoss level, int plane, float[] expected) {
        Grid frame = level.frames().grid();
        return frame.displacement(
                detail(frame, level.frames().filled(plane, level.amplitudes(plane))),
                detail(frame, expected),
                Math.max(2, frame.shorterSide() / 12));
    }

    private static Plane detail(Grid frame, float[] image) {
        return Plane.of(frame, image)
                .add(-1, Plane.of(frame, frame.blurred(image, frame.shorterSide() / 24.0)));
    }
}
