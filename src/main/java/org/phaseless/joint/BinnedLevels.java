package org.phaseless.joint;

import java.util.ArrayList;
import java.util.List;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.Propagation;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;

/** A through-focus stack binned again and again, and the way back from a coarse fit. */
final class BinnedLevels {
    /** Frames are binned while they stay this large. */
    private static final int SMALLEST = 160;

    private BinnedLevels() {}

    /** From the camera's own frames to the coarsest. A hologram is not binned. */
    static List<CameraLoss> of(CameraLoss camera) {
        List<CameraLoss> levels = new ArrayList<>(List.of(camera));
        while (levels.getLast().frames().grid().shorterSide() >= 2 * SMALLEST
                && camera.frames().count() > 1) {
            levels.add(
                    new CameraLoss(
                            levels.getLast().frames().halved(), camera.unit(), camera.curve()));
        }
        return levels;
    }

    /** The same fit on the next finer level, whose frames are binned by the factor. */
    static JointFit finer(
            Microscope.Focus focus, JointFit coarse, CameraLoss level, int factor, Goal goal) {
        Propagation before = (Propagation) coarse.optics();
        Grid frame = level.frames().grid();
        Grid grid =
                before.grid().equals(before.frame())
                        ? frame
                        : new Grid(2 * before.grid().height(), 2 * before.grid().width());
        Propagation optics =
                new Propagation(
                        focus.light().binned(factor),
                        focus.condenser(),
                        frame,
                        grid,
                        before.distances().nominal());
        Vectors.copy(before.distances().values(), optics.distances().values());
        for (int axis = 0; axis < 2; axis++) {
            Vectors.add(optics.drift().get(axis).values(), 2, before.drift().get(axis).values());
            Vectors.add(optics.drift().get(axis).nominal(), 2, before.drift().get(axis).nominal());
        }
        level.brightness().reset(coarse.camera().brightness().values());
        JointFit fit =
                new JointFit(
                        optics,
                        level,
                        new Specimen(
                                coarse.specimen().form(),
                                coarse.specimen()
                                        .channels()
                                        .interpolated(grid, y -> y / 2 - 0.25, x -> x / 2 - 0.25)),
                        factor == 1 ? goal : goal.plain());
        fit.setFrames(coarse.frames());
        return fit;
    }
}
