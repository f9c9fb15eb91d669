package org.phaseless.joint;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.Memory;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.Optics;
import org.phaseless.instrument.Propagation;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * An object, its optics and its camera, and descent by L-BFGS on whichever of them are set free.
 */
final class JointFit {

    /** The steps between two measurements of the curvature. */
    private static final int ROUND = 40;

    /** All that a fit has found, to go back to. */
    record State(Specimen specimen, List<float[]> geometry, CameraCurve curve, double residual) {}

    private final Optics optics;
    private final CameraLoss camera;
    private final Goal goal;

    private final byte[] rings;
    private Specimen specimen;
    private Penalty penalty = Penalty.NONE;
    private int[] frames;
    private float[] support = new float[0];
    private double residual = Double.POSITIVE_INFINITY;
    private int rounds;

    JointFit(Optics optics, CameraLoss camera, Specimen specimen, Goal goal) {
        this.optics = optics;
        this.camera = camera;
        this.specimen = specimen;
        this.goal = goal;

        // Only now is the margin known, which may be larger than the field.
        Memory.require(
                "This reconstruction",
                5.0 * optics.frames() * optics.frame().size()
                        + OpticalSolver.values(optics.grid().size()));
        rings = ObjectCoordinates.rings(optics.grid());
        frames = IntStream.range(0, optics.frames()).toArray();
        if (goal.support().length > 0) {
            Optics.Window view = optics.view();
            support =
                    optics.grid()
                            .paste(
                                    new float[rings.length],
                                    view.row(),
                                    view.column(),
                                    view.size(),
                                    goal.support());
            constrain();
        }
        setPenalty(Penalty.NONE);
    }

    /** Moves the specimen to the nearest one that its support and its kind allow. */
    void constrain() {
        Plane channels = specimen.channels();
        if (support.length > 0 && specimen.form() == Specimen.Form.PHASE) {
            Vectors.multiply(channels.im(), support);
        } else if (support.length > 0) {
            Plane empty = new Plane(optics.grid()).fill(optics.emptyField());
            channels.add(-1, empty).weigh(support).add(1, empty);
        }
        if (!goal.kind().isComplex()) {
            goal.kind().project(channels.re());
        }
    }

    Optics optics() {
        return optics;
    }

    CameraLoss camera() {
        return camera;
    }

    Goal goal() {
        return goal;
    }

    Specimen specimen() {
        return specimen;
    }

    void setSpecimen(Specimen other) {
        specimen = other;
    }

    /** Sets what a prior adds, beyond what the object's kind demands. */
    void setPenalty(Penalty prior) {
        penalty = goal.kind() == ObjectKind.NONNEGATIVE ? prior.and(new Negativity()) : prior;
    }

    int[] frames() {
        return frames;
    }

    /** From now on, fits only these frames. */
    void setFrames(int[] fitted) {
        residual = Arrays.equals(frames, fitted) ? residual : Double.POSITIVE_INFINITY;
        frames = fitted;
    }

    /** The relative residual of the fitted frames after the last descent. */
    double residual() {
        return residual;
    }

    boolean isHologram() {
        return optics instanceof Propagation && optics.frames() == 1;
    }

    boolean isDone() {
        return residual() <= goal.tolerance();
    }

    State state() {
        return new State(
                specimen.copy(),
                everything().stream().map(parameter -> parameter.values().clone()).toList(),
                camera.curve(),
                residual);
    }

    void restore(State state) {
        specimen = state.specimen.copy();
        for (int i = 0; i < state.geometry.size(); i++) {
            Vectors.copy(state.geometry.get(i), everything().get(i).values());
        }
        camera.setCurve(state.curve);
        residual = state.residual;
    }

    /** The geometry, and the frames' brightness. */
    List<Parameter> everything() {
        return Stream.concat(optics.geometry().stream(), Stream.of(camera.brightness())).toList();
    }

    /**
     * Descends in rounds until five steps gain less than the given share, and returns the residual.
     */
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

    /**
     * Returns what is to stay free: the optional parameters too, if they gain more than more steps
     * alone would.
     */
    List<Parameter> tryFreeing(List<Parameter> essential, List<Parameter> optional, int steps) {
        if (optional.isEmpty() || isDone()) {
            return essential;
        }
        List<Parameter> all =
                Stream.concat(essential.stream(), optional.stream()).distinct().toList();
        double before = residual();
        State state = state();
        double noise =
                optional.stream().mapToInt(parameter -> parameter.values().length).sum()
                        / (double) frames.length
                        / optics.frame().size();
        if (converge(all, steps, 0.01) < (0.982 - noise / 2) * before) {
            return all;
        }
        restore(state);
        return essential;
    }

    /** Fits only what belongs to some frames alone, such as their drift. */
    void align(int[] some, List<Parameter> free) {
        List<Parameter> own =
                free.stream()
                        .filter(parameter -> parameter.layout() == Parameter.Layout.PER_FRAME)
                        .toList();

        if (some.length > 0 && !own.isEmpty()) {
            descend(some, false, own, 12, 0.003);
        }
    }

    /** Returns whether another round promises more. */
    private boolean descend(
            int[] swept, boolean withObject, List<Parameter> free, int steps, double stall) {
        Round round = new Round(this, swept, free, rounds++);
        boolean promising =
                round.descend(
                        withObject
                                ? new ObjectCoordinates(
                                        specimen, round.gradient(), envelope(), rings, penalty)
                                : null,
                        steps,
                        stall);
        residual = withObject ? round.residual() : residual;
        return promising;
    }

    /** Dimly lit pixels take longer steps, and those outside the support none. */
    private float[] envelope() {
        float[] light = optics.illumination();
        return light.length == 0
                ? support
                : Vectors.of(
                        light.length,
                        i -> (support.length == 0 ? 1 : support[i]) / Math.sqrt(light[i] + 0.1));
    }

    /** The model's amplitudes for some frames, by frame. */
    Map<Integer, float[]> predict(int[] some) {
        Map<Integer, float[]> amplitudes = new ConcurrentHashMap<>();
        predict(some, (model, frame) -> amplitudes.put(frame, model.clone()));
        return amplitudes;
    }

    /** Shows them to a reader in scratch, on any thread. */
    void predict(int[] some, ObjIntConsumer<float[]> reader) {
        optics.sweep(
                specimen.draw(),
                some,
                (frame, intensity, scratch) -> {
                    reader.accept(camera.predict(frame, intensity, scratch), frame);
                    return 0;
                },
                null);
    }
}
