package org.phaseless.joint;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.HeldFrames;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Solves one image of a microscope with several frames, or a hologram. A small trial settles the
 * response; the whole fit then refines the geometry, applies the prior, checks the held-out frames,
 * and lets them rejoin.
 */
public final class OpticalSolver {
    private static final int STEPS = 120;

    /** A stage ends once five steps gain less than this share of the loss. */
    private static final double STALL = 0.005;

    /** With more measurements than this, the last per cent of the loss is not worth the wait. */
    private static final int LARGE = 2_000_000;

    private static final double LOOSE = 0.01;

    private final Microscope microscope;
    private final Goal goal;
    private final Findings findings = new Findings();
    private final CameraLoss camera;
    private final boolean learning;
    private final double darkest;
    private final Start start;

    /** The curve is null if it is to be found. */
    OpticalSolver(Microscope microscope, Frames frames, @Nullable CameraCurve curve, Goal goal) {
        this.microscope = microscope;
        this.goal = goal;
        learning = curve == null;
        camera = new CameraLoss(frames, frames.typicalValue(), CameraCurve.INTENSITY);
        darkest =
                Math.clamp(
                        Quantiles.of(frames.sample(1 << 14)).at(0.05) / camera.unit(), 1e-8, 0.3);
        camera.setCurve(
                curve != null
                        ? curve.inUnitsOf(camera.unit())
                        : new CameraCurve(
                                CameraCurve.Kind.INTENSITY,
                                1,
                                0,
                                hasDarkPixels() ? 0.9 * darkest : 0));
        start =
                switch (microscope) {
                    case Microscope.Focus focus -> new FocusStart(focus, camera, goal);
                    case Microscope.Fpm fpm ->
                            new LedStart(fpm, fpm.leds().seenFrom(0, 0), camera, goal);
                    case Microscope.Ptycho ptycho ->
                            new ProbeStart(ptycho, camera, goal, !learning);
                    case Microscope.Fourier _ ->
                            throw new IllegalArgumentException(
                                    "One pattern is solved by projections.");
                };
    }

    /** Solves an image, in tiles if it is a large field under LEDs. */
    public static Solution solve(
            Microscope microscope, Frames frames, @Nullable CameraCurve curve, Goal goal) {
        return microscope instanceof Microscope.Fpm fpm && Tiles.areNeeded(fpm)
                ? new Tiles(fpm, frames, curve, goal).solve()
                : new OpticalSolver(microscope, frames, curve, goal).solve();
    }

    /** The float32 values that a fit holds for an object of so many pixels, its margin included. */
    public static double values(double pixels) {
        return 55 * pixels;
    }

    /** Whether parts of the frames get no light, so that an offset shows. */
    private boolean hasDarkPixels() {
        return microscope instanceof Microscope.Fpm
                || (microscope instanceof Microscope.Ptycho ptycho
                        && ptycho.recording().fresnel() == 0);
    }

    private JointFit firstFit(int[] held) {
        JointFit trial = start.trial(held);
        goal.watch().accept(0.15);
        if (learning && trial.optics().frames() >= 3 && !trial.isDone()) {
            Holdout judge =
                    Holdout.of(trial, Holdout.others(trial.optics().frames(), trial.frames()));
            new ResponseChoice(trial, judge, start.essential(trial), start.optional(trial))
                    .choose();
            if (!judge.isOfFrames()) {
                judge.rejoin();
            }
            // The trial may have seen only bright frames, which say little of the offset.
            CameraCurve found = trial.camera().curve();
            camera.setCurve(
                    found.kind() == CameraCurve.Kind.LEARNT && hasDarkPixels()
                            ? new CameraCurve(
                                    found.kind(),
                                    found.gamma(),
                                    found.bend(),
                                    Math.min(found.offset(), darkest))
                            : found);
        }
        goal.watch().accept(0.3);
        return start.begin(trial, held);
    }

    Solution solve() {
        int[] held = HeldFrames.of(microscope);
        return (goal.tolerance() >= LOOSE && !learning && held.length > 0 && Batches.suit(goal)
                        ? start.glance(held)
                        : Optional.<Start.Glance>empty())
                .map(glance -> conclude(glance.fit(), glance.check()))
                .orElseGet(() -> solve(held));
    }

    private Solution solve(int[] held) {
        JointFit fit = firstFit(held);
        goal.watch().accept(0.5);
        boolean hologram = fit.isHologram();
        boolean smoothed = goal.prior().isSmoothing() || (hologram && goal.support().length == 0);
        Holdout holdout = held.length > 0 || smoothed ? Holdout.of(fit, held) : null;
        List<Parameter> free = hologram ? List.of() : refine(fit, smoothed);
        if (learning && fit.optics().frames() < 3) {
            findings.remarks()
                    .add(
                            "So few frames cannot show the camera's response, so the values are"
                                    + " taken as intensities.");
        }
        Score check = null;
        if (holdout != null && smoothed) {
            Smoothing smoothing = new Smoothing(fit, holdout, free);
            check = smoothing.learn(smoothing.settle(findings), findings);
            goal.watch().accept(0.9);
            smoothing.finish();
        } else {
            if (holdout != null) {
                check =
                        holdout.score(
                                Stream.concat(free.stream(), start.own(fit).stream())
                                        .distinct()
                                        .toList());
                holdout.rejoin();
            }
            fit.converge(free, holdout == null ? STEPS : STEPS / 6, 3 * STALL);
        }
        return conclude(fit, held.length > 0 ? check : null);
    }

    private List<Parameter> essential(JointFit fit) {
        CameraLoss own = fit.camera();
        Stream<Parameter> curve =
                !learning
                        ? Stream.of()
                        : own.curve().kind() == CameraCurve.Kind.LEARNT
                                ? Stream.of(own.floor(), own.shape())
                                : hasDarkPixels() ? Stream.of(own.floor()) : Stream.of();
        return Stream.concat(start.essential(fit).stream(), curve).toList();
    }

    /** Returns what is free in the end. */
    private List<Parameter> refine(JointFit fit, boolean smoothed) {
        if (!smoothed) {
            fit.setSpecimen(fit.specimen().released());
        }
        List<Parameter> free = essential(fit);
        if (!start.optional(fit).isEmpty()) {
            fit.converge(free, STEPS / 3, 3 * STALL);
            goal.watch().accept(0.6);
            free = fit.tryFreeing(free, start.optional(fit), STEPS / 3);
        }
        goal.watch().accept(0.7);
        fit.converge(
                free,
                goal.iterations(),
                fit.optics().frames() * fit.optics().frame().size() > LARGE
                        ? 3 * STALL
                        : STALL / 3);
        goal.watch().accept(0.8);
        return free;
    }

    private Solution conclude(JointFit fit, @Nullable Score check) {
        CameraLoss camera = fit.camera();
        double recorded = Math.pow(camera.unit(), camera.exponent());

        int[] all = IntStream.range(0, fit.optics().frames()).toArray();
        goal.checkCancelled();
        if (check == null) {
            findings.doubts().add("So few frames can be fitted by a wrong object too.");
        }
        int size = fit.optics().frame().size();
        float[] misfit = new float[all.length * size];
        double[] sums = new double[all.length];
        double[] energies = new double[all.length];
        fit.predict(
                all,
                (t, j) -> {
                    float[] b = camera.amplitudes(j);
                    float[] w = camera.weights(j);
                    float[] seen = new float[size];
                    for (int i = 0; i < size; i++) {
                        seen[i] = Math.signum(w[i]);
                    }
                    Vectors.add(t, -1, b);
                    Vectors.multiply(t, seen);
                    sums[j] = Vectors.dot(t, t);
                    // Where nothing was seen, 0 / 0 marks the misfit as NaN.
                    for (int i = 0; i < size; i++) {
                        t[i] = t[i] * (float) recorded / seen[i];
                    }
                    System.arraycopy(t, 0, misfit, j * size, size);
                    Vectors.multiply(seen, b);
                    energies[j] = Vectors.dot(seen, seen);
                });
        float[] light = fit.optics().illumination();
        CameraCurve curve = camera.curve().inUnitsOf(1 / camera.unit());
        double missed = check != null ? check.miss() : Score.of(fit, all, camera::weights).miss();
        ResponsePlot plot = Scatter.plot(fit, curve);
        double factor = recorded * start.conclude(fit, findings);
        findings.fitted().put("response", curve.describe());
        findings.instrument().put("response", NdArray.of(curve.numbers(), 4));
        if (check != null) {
            findings.fitted().put("heldOutCorrelation", (float) check.correlation());
        }
        // A prior or a constraint may rightly add detail; anything else there is left over from the
        // start.
        boolean bare = goal.isBare();
        return new Solution(
                fit.optics()
                        .view()
                        .of(
                                bare
                                        ? fit.optics().visible(fit.specimen().draw())
                                        : fit.specimen().draw())
                        .scale(factor),
                light.length == 0
                        ? light
                        : fit.optics().view().of(Plane.of(fit.optics().grid(), light)).re(),
                misfit,
                Math.sqrt(
                        Arrays.stream(sums).sum()
                                / (Arrays.stream(energies).sum() + Double.MIN_NORMAL)),
                check,
                missed,
                plot,
                findings);
    }
}
