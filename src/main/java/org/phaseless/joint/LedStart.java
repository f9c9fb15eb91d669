package org.phaseless.joint;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.HeldFrames;
import org.phaseless.instrument.LedScan;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * Starts Fourier ptychography. Trial fits of the innermost LEDs, on the middle of the field, find
 * the defocus and how the table lies; the other LEDs then join, ring by ring.
 */
final class LedStart implements Start {
    private static final int TRIAL_SIDE = 56;
    private static final int TRIAL_LEDS = 21;
    private static final int TRIAL_STEPS = 8;

    /** The search goes this many depths of focus each way. */
    private static final int DEPTHS = 6;

    private static final int STEPS = 12;

    private record Trial(Orientation orientation, double defocus, double residual) {}

    private final Microscope.Fpm fpm;
    private final float[][] leds;
    private final CameraLoss camera;
    private final Goal goal;
    private Orientation orientation = Orientation.AS_GIVEN;

    LedStart(Microscope.Fpm fpm, float[][] leds, CameraLoss camera, Goal goal) {
        this.fpm = fpm;
        this.leds = leds;
        this.camera = camera;
        this.goal = goal;
    }

    /** The frames that are fitted, from the innermost LED out. */
    private int[] order(int[] heldOut) {
        return Arrays.stream(HeldFrames.byRadius(leds, 0, 0))
                .filter(j -> Arrays.binarySearch(heldOut, j) < 0)
                .toArray();
    }

    @Override
    public JointFit trial(int[] heldOut) {
        int[] order = order(heldOut);
        Grid frame = camera.frames().grid();
        int[] inner = Arrays.copyOf(order, Math.min(2 * TRIAL_LEDS, order.length));
        Frames frames =
                camera.frames()
                        .select(inner)
                        .busiest(
                                new Grid(
                                        Math.min(TRIAL_SIDE, frame.height()),
                                        Math.min(TRIAL_SIDE, frame.width())));
        float[][] near = {Vectors.select(leds[0], inner), Vectors.select(leds[1], inner)};
        Trial best =
                goal.fixed() || fpm.brightness().length > 0
                        ? new Trial(orientation, Double.isNaN(fpm.defocus()) ? 0 : fpm.defocus(), 0)
                        : search(frames, near);
        orientation = best.orientation;
        JointFit fit = small(best, frames, near);
        fit.setFrames(
                IntStream.range(0, inner.length)
                        .filter(j -> j % 7 != 3 || inner.length < 8)
                        .toArray());
        fit.step(essential(fit), STEPS);
        fit.setSpecimen(fit.specimen().released());
        return fit;
    }

    @Override
    public JointFit begin(JointFit trial, int[] heldOut) {
        int[] order = order(heldOut);
        Grid frame = camera.frames().grid();
        if (fpm.brightness().length > 0) {
            camera.brightness().reset(fpm.brightness());
        }
        List<Grid> grids =
                fpm.padding() == 0
                        ? List.of(frame)
                        : fpm.padding() > 0
                                ? List.of(frame.padded(2 * fpm.padding()))
                                : List.of(frame, frame.padded(12));
        List<JointFit> fits =
                grids.stream()
                        .map(grid -> {
                            LedScan optics = fpm.on(frame, grid, orientation.apply(leds));
                            optics.defocus().reset(((LedScan) trial.optics()).defocus().values());
                            JointFit fit = fit(optics, camera, order[0], goal);
                            fit.setFrames(Arrays.copyOf(order, Math.min(TRIAL_LEDS, order.length)));
                            fit.step(List.of(), STEPS);
                            if (!goal.prior().isSmoothing()) {
                                fit.setSpecimen(fit.specimen().released());
                            }
                            fit.step(essential(fit), STEPS);
                            return fit;
                        })
                        .toList();
        // A margin always fits a little better, but leaves the smooth part of the phase less sure.
        JointFit fit =
                fits.getLast().residual() < 0.94 * fits.getFirst().residual()
                        ? fits.getLast()
                        : fits.getFirst();
        fit.setFrames(Arrays.copyOf(order, Math.min(3 * TRIAL_LEDS, order.length)));
        fit.step(essential(fit), STEPS);
        fit.setFrames(order);
        return fit;
    }

    @Override
    public Optional<Glance> glance(int[] heldOut) {
        if (Double.isNaN(fpm.defocus()) || fpm.padding() > 0 || fpm.brightness().length > 0) {
            return Optional.empty();
        }

        int[] order = order(heldOut);
        LedScan optics = fpm.on(camera.frames().grid(), camera.frames().grid(), leds);
        optics.roundPositions();
        // The outer LEDs bring the detail, but hardly count in the residual, so it ends no stage.
        JointFit fit = fit(optics, camera, order[0], goal.plain());
        fit.setSpecimen(fit.specimen().released());
        List<Parameter> free = List.of(camera.brightness());
        fit.setFrames(Arrays.copyOf(order, Math.min(TRIAL_LEDS, order.length)));
        fit.step(free, TRIAL_STEPS);
        fit.setFrames(order);
        if (!(fit.step(free, STEPS / 2) <= goal.tolerance())) {
            camera.brightness().reset(new float[optics.frames()]);
            return Optional.empty();
        }
        fit.align(heldOut, free);
        Score check = Score.of(fit, heldOut, camera::weights);
        fit.setFrames(IntStream.range(0, optics.frames()).toArray());
        fit.step(List.of(), 2);
        return Optional.of(new Glance(fit, check));
    }

    /** From the amplitude under the innermost LED, with a flat phase. */
    private static JointFit fit(LedScan optics, CameraLoss camera, int innermost, Goal goal) {
        float[] amplitudes = camera.frames().filled(innermost, camera.amplitudes(innermost));
        double mean = Vectors.mean(amplitudes);
        Plane low = new Plane(optics.windowSize()).fill(mean);
        if (goal.kind() != ObjectKind.PHASE) {
            optics.windowSize()
                    .paste(
                            low.re(),
                            0,
                            0,
                            optics.frame(),
                            Vectors.of(amplitudes.length, i -> (amplitudes[i] - mean) / 2));
        }
        Plane channels = low.resampled(optics.grid());
        Arrays.fill(channels.im(), 0);
        return new JointFit(
                optics, camera, new Specimen(Specimen.formOf(goal.kind()), channels), goal);
    }

    private Trial search(Frames frames, float[][] near) {
        double depth = fpm.on(frames.grid(), frames.grid(), near).depthOfFocus();
        List<Trial> trials =
                Orientation.candidates(false).stream()
                        .flatMap(lie ->
                                (Double.isNaN(fpm.defocus())
                                                ? IntStream.rangeClosed(-DEPTHS / 2, DEPTHS / 2)
                                                        .mapToDouble(i -> 2 * i * depth)
                                                : DoubleStream.of(fpm.defocus(), -fpm.defocus())
                                                        .limit(
                                                                lie.equals(Orientation.AS_GIVEN)
                                                                        ? 1
                                                                        : 2))
                                        .mapToObj(defocus -> new Trial(lie, defocus, 0)))
                        .toList();
        for (int steps : new int[] {TRIAL_STEPS, 3 * TRIAL_STEPS}) {
            List<Trial> tried =
                    Parallel.map(trials, trial -> attempt(trial, frames, near, steps)).stream()
                            .sorted(Comparator.comparingDouble(Trial::residual))
                            .toList();
            trials =
                    Stream.concat(
                                    tried.stream()
                                            .filter(trial ->
                                                    trial.orientation.equals(Orientation.AS_GIVEN))
                                            .limit(2),
                                    tried.stream()
                                            .filter(trial ->
                                                    !trial.orientation.equals(Orientation.AS_GIVEN))
                                            .limit(2))
                            .toList();
        }
        return Collections.min(
                trials,
                Comparator.comparingDouble(trial ->
                        trial.residual
                                * (trial.orientation.equals(Orientation.AS_GIVEN) ? 0.85 : 1)));
    }

    private JointFit small(Trial trial, Frames frames, float[][] near) {
        Microscope.Fpm small =
                new Microscope.Fpm(
                        fpm.light(),
                        frames.grid(),
                        fpm.leds(),
                        LedScan.upsamplingFor(fpm.light(), near),
                        trial.defocus,
                        fpm.pupil(),
                        new float[0],
                        0,
                        0);
        LedScan optics =
                small.on(frames.grid(), frames.grid().padded(8), trial.orientation.apply(near));
        CameraLoss loss = new CameraLoss(frames, camera.unit(), camera.curve());
        return fit(optics, loss, 0, goal.plain());
    }

    private Trial attempt(Trial trial, Frames all, float[][] apertures, int steps) {
        int count = Math.min(TRIAL_LEDS, all.count());
        JointFit fit =
                small(
                        trial,
                        all.select(IntStream.range(0, count).toArray()),
                        new float[][] {
                            Arrays.copyOf(apertures[0], count), Arrays.copyOf(apertures[1], count)
                        });
        Parameter defocus = ((LedScan) fit.optics()).defocus();
        fit.setSpecimen(fit.specimen().released());
        double residual =
                fit.step(
                        Double.isNaN(fpm.defocus())
                                ? List.of(defocus, fit.camera().brightness())
                                : List.of(fit.camera().brightness()),
                        steps);

        return new Trial(trial.orientation, defocus.values()[0], residual);
    }

    @Override
    public List<Parameter> essential(JointFit fit) {
        return goal.fixed() ? List.of() : List.of(((LedScan) fit.optics()).defocus());
    }

    @Override
    public List<Parameter> optional(JointFit fit) {
        return goal.fixed() ? List.of() : fit.everything();
    }

    @Override
    public double conclude(JointFit fit, Findings findings) {
        LedScan optics = (LedScan) fit.optics();
        orientation.report("LEDs", false, findings);
        findings.keep("defocus", optics.defocus().values());
        findings.keep("leds", optics.leds());
        findings.keep("pupil", Plane.of(optics.windowSize(), optics.pupil().values()));
        findings.instrument()
                .put("brightness", NdArray.of(camera.brightness().values(), optics.frames()));
        findings.fitted().put("ledShift", shift(optics.leds(), orientation.apply(leds)));
        float[] pupil = Plane.of(optics.windowSize(), optics.pupil().values()).intensity();
        float[] lit =
                Vectors.of(
                        optics.frames(),
                        j -> Math.hypot(leds[0][j], leds[1][j]) < fpm.light().na() ? 1 : 1e-6);
        float[] middle =
                optics.windowSize()
                        .rolled(
                                fpm.light().binned(0.5).pupil(optics.windowSize()),
                                optics.windowSize().height() / 2,
                                optics.windowSize().width() / 2);
        return Math.exp(
                        Vectors.dot(lit, camera.brightness().values())
                                / Vectors.mean(lit)
                                / lit.length
                                / 2)
                * Math.sqrt(Vectors.dot(pupil, middle) / Vectors.dot(middle, middle));
    }

    /** The root mean square distance between two sets of points. */
    static float shift(float[][] a, float[][] b) {
        return (float)
                (Vectors.norm(
                                Vectors.of(
                                        a[0].length,
                                        j -> Math.hypot(a[0][j] - b[0][j], a[1][j] - b[1][j])))
                        / Math.sqrt(a[0].length));
    }
}
