package org.phaseless.joint;
import java.util.Objects;
import org.phaseless.math.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import org.phaseless.detector.CameraLoss;
import java.util.stream.Collectors;
import org.phaseless.math.Grid;
import java.util.function.IntFunction;
import java.util.List;
import org.phaseless.instrument.Microscope;
import org.phaseless.prior.ObjectKind;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.instrument.Propagation;
import org.phaseless.math.Quantiles;
import java.util.Set;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;

/**
 * Starts a through-focus fit: on binned frames first, from the transport of intensity between the nearest planes, and
 * with the farther planes joining in turn, each where the fit so far finds it.
 */
final class FocusStart implements Start {
    /** Frames are binned while they stay this large. */
    private static final int SMALLEST = 160;

    private static final int STEPS = 15;

    /** Whether light wraps around the field, and whether the planes move from where they are said to be. */
private record Model(boolean periodic, boolean moving) {}

private final Microscope.Focus focus;
    private final CameraLoss camera;
    private final Goal goal;
    private final List<CameraLoss> levels = new ArrayList<>(); private Model model = new Model(true, false);
    private float[] z;

    FocusStart(Microscope.Focus focus, CameraLoss camera, Goal goal) {
        this.focus = focus;
        this.camera = camera;
        this.goal = goal;
        z = focus.distances().clone();
        
        if (focus.autofocus() && z.length == 1) {
            z[0] = (float) Autofocus.distance(new Plane(focus.frame(), filled(camera, 0), new float[focus.frame().size()]), focus.light(), true, goal::checkCancelled);
        }
    }

    /** A frame's amplitudes, with their mean where nothing is measured. */
    static float[] filled(CameraLoss camera, int frame) {
        float[] b = camera.amplitudes(frame);
        double mean = camera.frames().mean(frame, b);
        return Vectors.of(b.length, i -> camera.weights(frame)[i] == 0 ? mean : b[i]);
    }

    @Override
public JointFit trial(int[] heldOut) {
    levels.add(camera);
    while (levels.getLast().frames().grid().shorterSide() >= 2 * SMALLEST && z.length > 1) {
        levels.add(new CameraLoss(levels.getLast().frames().halved(), camera.unit(), camera.curve()));
    }
    // One or two planes fit with any margin, so only their edges can tell.
    List<Boolean> wrapping = focus.padding() >= 0 || z.length < 3 ? List.of(focus.padding() == 0 || (focus.padding() < 0 && camera.frames().edgesJoin())) : List.of(true, false);
    JointFit best = null; double least = Double.POSITIVE_INFINITY;
    for (boolean moving : goal.fixed() || z.length < 3 ? List.of(false) : List.of(false, true)) {
        List<JointFit> fits = Parallel.map(wrapping, periodic -> first(new Model(periodic, moving), heldOut));
        for (int i = 0; i < fits.size(); i++) {
            // More freedom always fits a little better, but leaves the smooth part of the phase less sure.
double miss = heldOut.length > 0 ? Score.of(fits.get(i), heldOut, fits.get(i).camera()::weights).residual() : fits.get(i).residual();
if (best == null || miss < (heldOut.length > 0 ? 0.93 : 0.6) * least) { least = miss; best = fits.get(i);
                model = new Model(wrapping.get(i), moving);
            }
        }
    }
    JointFit fit = Objects.requireNonNull(best);
    if (z.length > 1) { fit.converge(own(fit), 6 * STEPS, 0.005); }
    
    return fit;
}

@Override
public JointFit begin(JointFit trial, int[] heldOut) {
    JointFit fit = trial;
    for (int level = levels.size() - 2; level >= 0; level--) {
        levels.get(level).setCurve(camera.curve());
        fit = finer(fit, levels.get(level), 1 << level);
        if (level > 0) { fit.converge(own(fit), 2 * STEPS, 0.02); }
    }
    return fit;
}

    /** The margin's total width. Light that goes farther is faint, and the margin's own pixels can stand for it. */
    private int margin(int factor) {
        double reach = focus.light().reach(Quantiles.of(Vectors.moduli(z, new float[z.length])).at(1));
        double wanted = focus.padding() > 0 ? 2 * focus.padding() : Math.min(2 * reach + 8, Math.max(32, focus.frame().shorterSide() / 6.0));
        return (int) Math.ceil(wanted / factor);
    }

    @Override
public List<Parameter> own(JointFit fit) { return geometry(fit, model); }

private List<Parameter> geometry(JointFit fit, Model assumed) {
    return z.length == 1 ? List.of() : Stream.concat(assumed.moving ? fit.optics().geometry().stream() : Stream.of(), Stream.of(fit.camera().brightness())).toList();
}

private JointFit first(Model assumed, int[] heldOut) {
    int factor = 1 << (levels.size() - 1);
    CameraLoss level = new CameraLoss(levels.getLast().frames(), camera.unit(), camera.curve());
    Grid frame = level.frames().grid();
    Grid grid = assumed.periodic ? frame : frame.padded(margin(factor));
    Propagation optics = new Propagation(focus.light().binned(factor), focus.condenser(), frame, grid, z);
        for (int axis = 0; axis < focus.drift().length; axis++) {
            float[] drift = focus.drift()[axis];
            optics.drift().get(axis).reset(Vectors.of(z.length, j -> drift[j] / factor));
        }
        float[] means = Vectors.of(z.length, j -> level.frames().mean(j, Vectors.product(level.amplitudes(j), level.amplitudes(j))));
        double typical = Quantiles.of(means).at(0.5);
        level.brightness().reset(Vectors.of(z.length, j -> Math.log((means[j] + 1e-9) / (typical + 1e-9))));
        Set<Integer> held = Arrays.stream(heldOut).boxed().collect(Collectors.toSet());
        int[] order = Arrays.stream(Vectors.order(Vectors.moduli(z, new float[z.length]))).filter(j -> !held.contains(j)).toArray();
        JointFit fit = new JointFit(optics, level, transported(optics, level, order), factor == 1 ? goal : goal.plain());
        int joined = Math.min(3, order.length);
        fit.setFrames(Arrays.copyOf(order, joined));
        fit.step(List.of(), z.length == 1 ? 1 : STEPS);
        while (joined < order.length) {
            int[] next = Arrays.copyOfRange(order, joined, Math.min(order.length, joined + Math.max(2, joined / 2)));
            register(fit, assumed, next);
            joined += next.length;
            fit.setFrames(Arrays.copyOf(order, joined));
            fit.step(geometry(fit, assumed), STEPS); }
if (z.length > 1) { fit.converge(geometry(fit, assumed), 2 * STEPS, 0.05); } register(fit, assumed, heldOut);
        return fit;
    }

    /** The nearest plane's amplitude, and the phase that moves light as the nearest planes show (Teague, 1983). */
    private Specimen transported(Propagation optics, CameraLoss level, int[] order) {
        Grid frame = optics.frame();
        Grid grid = optics.grid();
        int a = order[order.length > 2 ? 1 : 0];
        int b = order[Math.min(2, order.length - 1)];
        IntFunction<float[]> even = j -> {
            float[] amplitudes = filled(level, j);
            Vectors.scale(amplitudes, Math.exp(-level.brightness().values()[j] / 2));
            return amplitudes;
        };
        float[] near = even.apply(order[0]);
        double mean = Vectors.mean(near) + 1e-9;
        Plane channels = new Plane(grid).fill(mean);
        double area = optics.light().wavelength() / optics.light().index() / Math.pow(optics.light().pixel(), 2);
        // Far from focus a frame says nothing of the amplitude's detail.
        float[] blurred = frame.blurred(near, Math.sqrt(area * Math.abs(z[order[0]])));
        grid.paste(channels.re(), 0, 0, frame, Vectors.of(near.length, i -> blurred[i] - mean));
        if (z[a] != z[b] && goal.kind().isComplex()) {
            float[] from = even.apply(a);
            float[] to = even.apply(b);
            Plane change = new Plane(grid);
            grid.paste(change.re(), 0, 0, frame, Vectors.of(from.length, i -> (to[i] - from[i]) / mean));
            double reach = Math.PI * area * Math.max(Math.abs(z[a]), Math.abs(z[b]));
            float[] inverse = grid.spectrum((y, x) -> {
                double transfer = Math.PI * area * (z[b] - z[a]) * (y * y + x * x);
                return Math.exp(-Math.pow(reach * (y * y + x * x), 2)) * transfer / (transfer * transfer + 4e-4) / grid.size();
            });
            Vectors.copy(change.forward().weigh(inverse).backward().re(), channels.im());
        }
        if (goal.kind() == ObjectKind.PHASE) {
            Arrays.fill(channels.re(), (float) mean);
        }
        return new Specimen(Specimen.formOf(goal.kind()), channels);
    }

    /** Moves each plane to where its prediction matches it best, and then refines that. */
    private void register(JointFit fit, Model assumed, int[] planes) {
        Grid frame = fit.optics().frame();
        List<Parameter> drift = ((Propagation) fit.optics()).drift();
        if (assumed.moving && planes.length > 0) {
            fit.predict(planes).forEach((j, predicted) -> {
                int[] shift = frame.displacement(detail(frame, filled(fit.camera(), j)), detail(frame, predicted), Math.max(2, frame.shorterSide() / 12));
                drift.getFirst().values()[j] += shift[0];
                drift.getLast().values()[j] += shift[1];
            });
        }
        fit.align(planes, geometry(fit, assumed));
    }

    private static Plane detail(Grid frame, float[] image) {
        return Plane.of(frame, image).add(-1, Plane.of(frame, frame.blurred(image, frame.shorterSide() / 24.0)));
    }

    private JointFit finer(JointFit coarse, CameraLoss level, int factor) {
        Propagation before = (Propagation) coarse.optics();
        Grid frame = level.frames().grid();
        Grid grid = model.periodic ? frame : new Grid(2 * before.grid().height(), 2 * before.grid().width());
        Propagation optics = new Propagation(focus.light().binned(factor), focus.condenser(), frame, grid, z);
        Vectors.copy(before.distances().values(), optics.distances().values());
        for (int axis = 0; axis < 2; axis++) {
            Vectors.add(optics.drift().get(axis).values(), 2, before.drift().get(axis).values());
            Vectors.add(optics.drift().get(axis).nominal(), 2, before.drift().get(axis).nominal());
        }
        level.brightness().reset(coarse.camera().brightness().values());
        JointFit fit = new JointFit(optics, level, new Specimen(coarse.specimen().form(), coarse.specimen().channels().interpolated(grid, y -> y / 2 - 0.25, x -> x / 2 - 0.25)), factor == 1 ? goal : goal.plain());
        fit.setFrames(coarse.frames());
        return fit;
    }

    @Override
    public List<Parameter> essential(JointFit fit) {
// Binned frames have already fixed the few numbers of the geometry.
return levels.size() > 1 && fit.optics().frame().equals(focus.frame()) ? List.of() : own(fit); }

@Override public List<Parameter> optional(JointFit fit) { return List.of(); }

    @Override
    public double conclude(JointFit fit, Findings findings) {
        Propagation optics = (Propagation) fit.optics();
        z = optics.distances().values().clone();
        if (focus.autofocus() && z.length > 1) {
            Plane field = fit.specimen().draw();
            double behind = Autofocus.distance(field, focus.light(), false, goal::checkCancelled);
            fit.setSpecimen(new Specimen(Specimen.Form.CARTESIAN, focus.light().propagator(field).apply(-behind)));
            z = Vectors.of(z.length, j -> optics.distances().values()[j] + behind);
            optics.distances().reset(z);
        }
        findings.keep("distances", z);
        findings.keep("drift", new float[][] {optics.drift().getFirst().values(), optics.drift().getLast().values()});
        findings.fitted().put("driftY", optics.drift().getFirst().values());
        findings.fitted().put("driftX", optics.drift().getLast().values());
        findings.fitted().put("padding", (optics.grid().shorterSide() - optics.frame().shorterSide()) / 2);
        return Math.exp(Vectors.mean(fit.camera().brightness().values()) / 2);
    }
}
