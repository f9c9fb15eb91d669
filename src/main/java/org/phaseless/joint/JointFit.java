package org.phaseless.joint;
import org.phaseless.image.Axis;
import org.phaseless.math.Grid;
import org.phaseless.image.NdArray;
import java.util.SplittableRandom;
import org.phaseless.math.Parallel;
import org.phaseless.instrument.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import java.util.concurrent.ConcurrentHashMap;
import org.phaseless.math.FrameLoss;
import java.util.stream.IntStream;
import org.phaseless.math.Lbfgs;
import java.util.List;
import java.util.Map;
import org.phaseless.prior.ObjectKind;
import org.phaseless.instrument.Optics;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;

/** An object, its optics and its camera, and descent by L-BFGS on whichever of them are set free. */
final class JointFit {
    private static final int PROBES = 3;

    /** The steps between two measurements of the curvature. */
    private static final int ROUND = 40;

    /** A descent has stalled once this many steps have gained less than its given share. */
    private static final int WINDOW = 5;

    /** All that a fit has found, to go back to. */
    record State(Specimen specimen, List<float[]> geometry, CameraCurve curve, double misfit, double energy) {}

    private final Optics optics;
    private final CameraLoss camera;
    private final Goal goal;
    private final Plane gradient;
    private final byte[] rings;
    private Specimen specimen;
    private Penalty penalty = Penalty.NONE;
    private int[] frames;
    private float[] support = new float[0];
    private double misfit = Double.POSITIVE_INFINITY;
    private double energy = 1;
    private int probed;
int evals; //TRACE

    JointFit(Optics optics, CameraLoss camera, Specimen specimen, Goal goal) {
        this.optics = optics;
        this.camera = camera;
        this.specimen = specimen;
        this.goal = goal;
        gradient = new Plane(optics.grid());
        rings = ObjectCoordinates.rings(optics.grid());
        frames = IntStream.range(0, optics.frames()).toArray();
        if (goal.support().length > 0) {
            Optics.Window view = optics.view();
            support = optics.grid().paste(new float[rings.length], view.row(), view.column(), view.size(), goal.support());
            constrain(); } setPenalty(Penalty.NONE); }

/** Moves the specimen to the nearest one that its support and its kind allow. */
void constrain() {
    Plane channels = specimen.channels();
    if (support.length > 0 && specimen.form() == Specimen.Form.PHASE) {
        Vectors.multiply(channels.im(), support);
    } else if (support.length > 0) {
        Plane empty = new Plane(optics.grid()).fill(optics.emptyField());
        channels.add(-1, empty).weigh(support).add(1, empty);
    }
    if (!goal.kind().isComplex()) { goal.kind().project(channels.re()); }
}

/** The gradient of the data's loss in the specimen's channels, in scratch. */
Plane slope() {
    sweep(specimen.draw(), frames, camera);
    specimen.pullBack(gradient);
    return gradient;
}

/** A bound on the loss's curvature in the field: the largest eigenvalue of A* A, by power iteration. */
double largestCurvature() {
    Plane x = Plane.of(optics.grid(), Vectors.gaussian(new float[(goal.kind().isComplex() ? 2 : 1) * rings.length], new SplittableRandom(0))).add(1, specimen.draw());
    for (int step = 0; step < 10; step++) {
        optics.sweep(x.scale(1 / Math.sqrt(x.energy())), frames, (frame, intensity, _) -> {
            Arrays.fill(intensity, (float) Math.exp(camera.brightness().values()[frame]));
            return 0;
        }, gradient);
        x.set(gradient);
    }
    return Math.sqrt(x.energy());
}

    Optics optics() { return optics; }

    CameraLoss camera() { return camera; }

    Goal goal() { return goal; }

    Specimen specimen() { return specimen; }

    void setSpecimen(Specimen other) { specimen = other; }

    /** Sets what a prior adds, beyond what the object's kind demands. */
    void setPenalty(Penalty prior) {
        penalty = goal.kind() == ObjectKind.NONNEGATIVE ? prior.and(new Negativity()) : prior;
    }

    int[] frames() { return frames; }

    /** From now on, fits only these frames. */
    void setFrames(int[] fitted) { misfit = Arrays.equals(frames, fitted) ? misfit : Double.POSITIVE_INFINITY; frames = fitted; }

    /** The relative residual of the fitted frames after the last descent. */
    double residual() { return Math.sqrt(2 * misfit / energy); }

    boolean isDone() { return residual() <= goal.tolerance(); }

    State state() {
        return new State(specimen.copy(), everything().stream().map(parameter -> parameter.values().clone()).toList(), camera.curve(), misfit, energy);
    }

    void restore(State state) {
        specimen = state.specimen.copy();
        for (int i = 0; i < state.geometry.size(); i++) {
            Vectors.copy(state.geometry.get(i), everything().get(i).values());
        }
        camera.setCurve(state.curve); misfit = state.misfit; energy = state.energy;
    }

    /** The geometry, and the frames' brightness. */ List<Parameter> everything() {
        return Stream.concat(optics.geometry().stream(), Stream.of(camera.brightness())).toList();
    }

    /** Descends in rounds until five steps gain less than the given share, and returns the residual. */
    double converge(List<Parameter> free, int steps, double stall) {
        for (int left = Math.min(steps, goal.iterations()); left > 0; left -= ROUND) {
            if (!descend(frames, true, free, Math.min(left, ROUND), stall) || isDone()) {
                break;
            }
        }
        return residual();
    }

    /** One round, of at most so many steps. Returns the residual. */
    double step(List<Parameter> free, int steps) {
        descend(frames, true, free, Math.min(steps, goal.iterations()), 0);
        return residual();
    }

    /** Returns what is to stay free: the optional parameters too, if they gain more than more steps alone would. */
List<Parameter> tryFreeing(List<Parameter> essential, List<Parameter> optional, int steps) {
    if (optional.isEmpty() || isDone()) { return essential; }
    List<Parameter> all = Stream.concat(essential.stream(), optional.stream()).distinct().toList();
    double before = residual();
    State state = state();
    double noise = optional.stream().mapToInt(parameter -> parameter.values().length).sum() / (double) frames.length / optics.frame().size();
    if (converge(all, steps, 0.01) < (0.982 - noise / 2) * before) { return all; }
    restore(state);
    return essential;
}

/** Fits only what belongs to some frames alone, such as their drift. */
    void align(int[] some, List<Parameter> free) {
        List<Parameter> own = free.stream().filter(parameter -> parameter.layout() == Parameter.Layout.PER_FRAME).toList();
        double[] before = {misfit, energy};
        if (some.length > 0 && !own.isEmpty()) {
            descend(some, false, own, 12, 0.003);
        }
        misfit = before[0];
        energy = before[1];
    }

    /** Returns whether another round promises more. */ private boolean descend(int[] swept, boolean withObject, List<Parameter> free, int steps, double stall) {
        optics.settle(); misfit = Double.POSITIVE_INFINITY; goal.checkCancelled();
        free.forEach(parameter -> parameter.setFree(true));
        List<Coordinates> parts = whitened(swept, withObject, free);
        float[] w = new float[parts.stream().mapToInt(Coordinates::size).sum()];
        Lbfgs search = new Lbfgs((at, slope) -> evaluate(parts, swept, at, slope), w, 0.5, w.length < 500_000 ? 10 : 4);
        double first = search.value();
        double before = first;
        double reached = misfit;
        int taken = 0;
        while (taken < steps && !isDone() && search.step()) {
            reached = misfit; if (withObject) { goal.viewer().preview(this::picture, residual()); } if (++taken % WINDOW == 0) {
                if (search.value() > (1 - stall) * before) {
                    break;
                }
                before = search.value();
            }
        }
        misfit = reached;
if (Boolean.getBoolean("trace") && Parallel.threads() > 0 && (swept.length > 30 || !(optics instanceof Scan) || Boolean.getBoolean("trials"))) System.out.printf("%6.2f %s %s n=%d free=%d steps=%d evals=%d %.4f -> %.4f %s%n", java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime() / 1e3, optics.grid(), specimen.form(), swept.length, free.size(), taken, evals, Math.sqrt(2 * first / energy), residual(), camera.curve().describe()); evals = 0; //TRACE
        move(parts, w);
        free.forEach(parameter -> parameter.setFree(false));
        return taken == steps || search.value() < 0.7 * first;
    }

    private List<Coordinates> whitened(int[] swept, boolean withObject, List<Parameter> free) {
        float[] shares = new float[optics.frames()];
        for (int j : swept) {
            shares[j] = (float) Vectors.dot(camera.amplitudes(j), camera.amplitudes(j));
        }
        energy = Vectors.mean(shares) * shares.length + 1e-30;
        List<Coordinates> parts = new ArrayList<>();
        if (withObject) {
            parts.add(new ObjectCoordinates(specimen, gradient, envelope(), rings, penalty));
        }
        free.forEach(parameter -> parts.add(new ParameterCoordinates(parameter, shares, withObject)));
        Plane x = specimen.draw();
        boolean scalars = free.stream().anyMatch(parameter -> parameter.layout() != Parameter.Layout.IMAGE);
        int probes = scalars || rings.length < 1 << 16 ? PROBES : 1;
        double variance = 0; for (int i = 0; i < probes; i++) { variance = 2.0 / swept.length / optics.frame().size() * sweep(x, swept, camera.probe(probed++));
            parts.forEach(Coordinates::observe);
        }
        for (Coordinates part : parts) { part.whiten(probes, variance); }
        return parts;
    }

    /** Dimly lit pixels take longer steps, and those outside the support none. */
    private float[] envelope() {
        float[] light = optics.illumination();
        return light.length == 0 ? support : Vectors.of(light.length, i -> (support.length == 0 ? 1 : support[i]) / Math.sqrt(light[i] + 0.1));
    }

    private double sweep(Plane x, int[] swept, FrameLoss loss) {
        goal.checkCancelled();
        double value = optics.sweep(x, swept, loss, gradient);
        camera.collect(swept);
        return value;
    }

    private static void move(List<Coordinates> parts, float[] w) {
        int from = 0;
        for (Coordinates part : parts) {
            part.move(w, from);
            from += part.size();
        }
    }

    private double evaluate(List<Coordinates> parts, int[] swept, float[] w, float[] slope) {
        move(parts, w);
        misfit = sweep(specimen.draw(), swept, camera);
evals++; //TRACE
        double value = misfit;
        int from = 0;
        for (Coordinates part : parts) {
            value += part.gradient(slope, from);
            from += part.size();
        }
        return value;
    }

    private NdArray picture() {
    Grid view = optics.view().size();
    return NdArray.stack(Axis.ofPicture(view.height(), view.width()), List.of(optics.view().of(specimen.draw()).vector(goal.kind().isComplex())));
}

/** The model's amplitudes for some frames, by frame. */
    Map<Integer, float[]> predict(int[] some) {
        Map<Integer, float[]> amplitudes = new ConcurrentHashMap<>();
        optics.sweep(specimen.draw(), some, (frame, intensity, scratch) -> {
            amplitudes.put(frame, camera.predict(frame, intensity, scratch).clone());
            return 0;
        }, null);
        return amplitudes;
    }
}
