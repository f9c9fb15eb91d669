package org.phaseless.joint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.Propagation;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Starts a through-focus fit: on binned frames first, from the transport of intensity between the
 * nearest planes, and with the farther planes joining in turn, each where the fit so far finds it.
 */
final class FocusStart implements Start {
    private static final int STEPS = 15;

    /**
     * Whether light wraps around the field, whether the planes move from where they are said to be,
     * and whether the nearest ones are alike enough to show that before any fit.
     */
    private record Model(boolean periodic, boolean moving, boolean alike) {}

    private final Microscope.Focus focus;
    private final CameraLoss camera;
    private final Goal goal;
    private final List<CameraLoss> levels = new ArrayList<>();
    private Model model = new Model(true, false, false);
    private Optional<String> lamp = Optional.empty();
    private float[] z;

    FocusStart(Microscope.Focus focus, CameraLoss camera, Goal goal) {
        this.focus = focus;
        this.camera = camera;
        this.goal = goal;
        z = focus.distances().clone();

        if (focus.autofocus() && z.length == 1) {
            z[0] =
                    (float)
                            Autofocus.distance(
                                    new Plane(
                                            focus.frame(),
                                            camera.frames().filled(0, camera.amplitudes(0)),
                                            new float[focus.frame().size()]),
                                    focus.light(),
                                    true,
                                    goal::checkCancelled);
        }
    }

    @Override
    public JointFit trial(int[] heldOut) {
        levels.addAll(BinnedLevels.of(camera));
        // One or two planes fit with any margin, so only their edges can tell.
        List<Boolean> wrapping =
                focus.padding() >= 0 || z.length < 3
                        ? List.of(
                                focus.padding() == 0
                                        || (focus.padding() < 0 && camera.frames().edgesJoin()))
                        : List.of(true, false);
        JointFit best = null;
        double least = Double.POSITIVE_INFINITY;
        for (int freedom = 0; freedom < (goal.fixed() || z.length < 3 ? 1 : 3); freedom++) {
            boolean moving = freedom > 0, alike = freedom > 1;
            List<JointFit> fits =
                    Parallel.map(
                            wrapping,
                            periodic ->
                                    first(
                                            new Model(periodic, moving, alike),
                                            focus.condenser(),
                                            heldOut));
            for (int i = 0; i < fits.size(); i++) {
                // More freedom always fits a little better, but leaves the smooth part of the phase
                // less sure.
                double miss = miss(fits.get(i), heldOut);
                if (best == null || miss < (heldOut.length > 0 ? 0.93 : 0.6) * least) {
                    least = miss;
                    best = fits.get(i);
                    model = new Model(wrapping.get(i), moving, alike);
                }
            }
        }
        if (focus.condenser() == 0 && heldOut.length > 0 && !goal.fixed()) {
            lamp =
                    LampSearch.doubt(
                            focus.light().binned(1 << (levels.size() - 1)),
                            farthest(),
                            least,
                            condenser -> miss(first(model, condenser, heldOut), heldOut));
        }
        JointFit fit = Objects.requireNonNull(best);
        if (z.length > 1) {
            fit.converge(own(fit), 6 * STEPS, 0.005);
        }

        return fit;
    }

    private static double miss(JointFit fit, int[] heldOut) {
        return heldOut.length > 0
                ? Score.of(fit, heldOut, fit.camera()::weights).residual()
                : fit.residual();
    }

    private double farthest() {
        return Quantiles.of(Vectors.moduli(z, new float[z.length])).at(1);
    }

    @Override
    public JointFit begin(JointFit trial, int[] heldOut) {
        JointFit fit = trial;
        for (int level = levels.size() - 2; level >= 0; level--) {
            levels.get(level).setCurve(camera.curve());
            fit = BinnedLevels.finer(focus, fit, levels.get(level), 1 << level, goal);
            if (level > 0) {
                fit.converge(own(fit), 2 * STEPS, 0.02);
            }
        }
        return fit;
    }

    /**
     * The margin's total width. Light that goes farther is faint, and the margin's own pixels can
     * stand for it.
     */
    private int margin(int factor) {
        double reach = focus.light().reach(farthest());
        double wanted =
                focus.padding() > 0
                        ? 2 * focus.padding()
                        : Math.min(2 * reach + 8, Math.max(32, focus.frame().shorterSide() / 6.0));
        return (int) Math.ceil(wanted / factor);
    }

    @Override
    public List<Parameter> own(JointFit fit) {
        return geometry(fit, model);
    }

    private List<Parameter> geometry(JointFit fit, Model assumed) {
        return z.length == 1
                ? List.of()
                : Stream.concat(
                                assumed.moving ? fit.optics().geometry().stream() : Stream.of(),
                                Stream.of(fit.camera().brightness()))
                        .toList();
    }

    private JointFit first(Model assumed, double condenser, int[] heldOut) {
        int factor = 1 << (levels.size() - 1);
        CameraLoss level = new CameraLoss(levels.getLast().frames(), camera.unit(), camera.curve());
        Grid frame = level.frames().grid();
        Grid grid = assumed.periodic ? frame : frame.padded(margin(factor));
        Propagation optics =
                new Propagation(focus.light().binned(factor), condenser, frame, grid, z);
        for (int axis = 0; axis < focus.drift().length; axis++) {
            float[] drift = focus.drift()[axis];
            optics.drift().get(axis).reset(Vectors.of(z.length, j -> drift[j] / factor));
        }
        float[] means =
                Vectors.of(
                        z.length,
                        j ->
                                level.frames()
                                        .mean(
                                                j,
                                                Vectors.product(
                                                        level.amplitudes(j), level.amplitudes(j))));
        double typical = Quantiles.of(means).at(0.5);
        level.brightness()
                .reset(Vectors.of(z.length, j -> Math.log((means[j] + 1e-9) / (typical + 1e-9))));
        Set<Integer> held = Arrays.stream(heldOut).boxed().collect(Collectors.toSet());
        int[] order =
                Arrays.stream(Vectors.order(Vectors.moduli(z, new float[z.length])))
                        .filter(j -> !held.contains(j))
                        .toArray();
        if (assumed.alike) {
            Transport.registerOnImages(
                    optics,
                    level,
                    order[0],
                    Arrays.copyOfRange(order, 1, Math.min(3, order.length)));
        }
        JointFit fit =
                new JointFit(
                        optics,
                        level,
                        Transport.start(optics, level, order, goal.kind()),
                        factor == 1 ? goal : goal.plain());
        int joined = Math.min(3, order.length);
        fit.setFrames(Arrays.copyOf(order, joined));
        fit.step(List.of(), z.length == 1 ? 1 : STEPS);
        while (joined < order.length) {
            int[] next =
                    Arrays.copyOfRange(
                            order,
                            joined,
                            Math.min(order.length, joined + Math.max(2, joined / 2)));
            Transport.register(fit, next, geometry(fit, assumed));
            joined += next.length;
            fit.setFrames(Arrays.copyOf(order, joined));
            fit.step(geometry(fit, assumed), STEPS);
        }
        if (z.length > 1) {
            fit.converge(geometry(fit, assumed), 2 * STEPS, 0.05);
        }
        Transport.register(fit, heldOut, geometry(fit, assumed));
        return fit;
    }

    @Override
    public List<Parameter> essential(JointFit fit) {
        // Binned frames have already fixed the few numbers of the geometry.
        return levels.size() > 1 && fit.optics().frame().equals(focus.frame())
                ? List.of()
                : own(fit);
    }

    @Override
    public List<Parameter> optional(JointFit fit) {
        return List.of();
    }

    @Override
    public double conclude(JointFit fit, Findings findings) {
        Propagation optics = (Propagation) fit.optics();
        z = optics.distances().values().clone();
        if (focus.autofocus() && z.length > 1) {
            Plane field = fit.specimen().draw();
            double behind = Autofocus.distance(field, focus.light(), false, goal::checkCancelled);
            fit.setSpecimen(
                    new Specimen(
                            Specimen.Form.CARTESIAN,
                            focus.light().propagator(field).apply(-behind)));
            z = Vectors.of(z.length, j -> optics.distances().values()[j] + behind);
            optics.distances().reset(z);
        }
        lamp.ifPresent(findings.doubts()::add);
        findings.keep("distances", z);
        findings.keep(
                "drift",
                new float[][] {
                    optics.drift().getFirst().values(), optics.drift().getLast().values()
                });
        findings.fitted().put("driftY", optics.drift().getFirst().values());
        findings.fitted().put("driftX", optics.drift().getLast().values());
        findings.fitted()
                .put("padding", (optics.grid().shorterSide() - optics.frame().shorterSide()) / 2);
        return Math.exp(Vectors.mean(fit.camera().brightness().values()) / 2);
    }
}
