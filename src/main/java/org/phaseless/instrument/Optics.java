package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.FrameLoss;
import org.phaseless.math.Grid;
import org.phaseless.math.InOrder;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;

/**
 * The light path of an instrument that records frames, with its uncertain geometry. An object on a
 * periodic grid gives a field for each frame, and the camera sees a window of that field's
 * intensity. One instance serves one fit.
 */
public abstract sealed class Optics permits Propagation, Scan, FarField, WholeInstrument {
    /** The path of one frame at a time, with one thread's scratch. */
    interface Path {
        /** Returns the frame's field, in scratch. */
        Plane forward(int frame);

        /**
         * Takes back the gradient that has replaced that field, and notes the gradient in the
         * frame's own geometry.
         */
        default void backward(int frame) {}

        /** Adds the result to the sums over all frames. Calls never overlap. */
        default void commit(int frame) {}
    }

    /** Turns a frame's field into the gradient in it, and returns the loss. */
    @FunctionalInterface
    private interface FieldLoss {
        double apply(int frame, Plane field, Lane lane);
    }

    private record Lane(Path path, float[] intensity, float[] seen, float[][] scratch) {}

    /** The part of a periodic grid that starts at a row and a column. */
    public record Window(int row, int column, Grid size) {
        static Window corner(Grid size) {
            return new Window(0, 0, size);
        }

        /**
         * The whole of a spectrum, as a camera has it with zero frequency at its centre or its
         * corner.
         */
        static Window spectrum(Grid size, boolean centred) {
            return centred ? new Window(-size.height() / 2, -size.width() / 2, size) : corner(size);
        }

        public Plane of(Plane whole) {
            return new Plane(size).cutFrom(whole, row, column);
        }
    }

    private final int frames;
    private final Grid grid;
    private final Window view;
    private final Grid field;
    private final Window camera;
    private final InOrder<Lane> lanes;

    Optics(int frames, Grid grid, Window view, Grid field, Window camera) {
        this.frames = frames;
        this.grid = grid;
        this.view = view;
        this.field = field;
        this.camera = camera;
        int seen = camera.size.size();
        lanes =
                new InOrder<>(() ->
                        new Lane(
                                newPath(),
                                new float[field.size()],
                                new float[seen],
                                new float[FrameLoss.SCRATCH][seen]));
    }

    abstract Path newPath();

    /** Does what all frames share, and clears the sums. */
    abstract void begin(Plane x);

    /** Writes the gradient in the object, and in the shared geometry, from the sums. */
    abstract void end(Plane gradient);

    /** What is uncertain about it. */
    public abstract List<Parameter> geometry();

    /**
     * Blurs the intensity of a frame's field, as light from several directions does. It is its own
     * adjoint.
     */
    void blur(int frame, float[] intensity, Path path) {}

    /** Whether a frame is the intensity of one field, as an {@link Instrument} has it. */
    public boolean isCoherent() {
        return true;
    }

    /** How much light each pixel of the object gets, up to about 1; empty if all get the same. */
    public float[] illumination() {
        return new float[0];
    }

    /**
     * The object's value where there is no specimen: 1 where it is a transmission, and 0 where it
     * is the light itself.
     */
    public double emptyField() {
        return 1;
    }

    /** An object without the detail that reaches no frame. */
    public Plane visible(Plane x) {
        return x;
    }

    /** Lets the optics follow geometry that has moved far. A fit calls it between descents. */
    public void settle() {}

    public final int frames() {
        return frames;
    }

    /** The object's grid, with its margin. */
    public final Grid grid() {
        return grid;
    }

    /** The part of that grid which is the result. */
    public final Window view() {
        return view;
    }

    /** The size of a recorded frame. */
    public final Grid frame() {
        return camera.size;
    }

    /**
     * Returns the loss of some frames, and if a gradient is given, writes it and those of the free
     * geometry.
     */
    public final double sweep(Plane x, int[] chosen, FrameLoss loss, @Nullable Plane gradient) {
        return visit(x, chosen, gradient, atCamera(loss, gradient != null));
    }

    /**
     * Takes some frames to the camera and back, shows each path to a reader on the thread that has
     * it, with its place among those frames, and returns their loss. It commits nothing.
     */
    final double roundTrips(int[] chosen, FrameLoss loss, ObjIntConsumer<Path> reader) {
        FieldLoss atCamera = atCamera(loss, true);
        double[] values = new double[chosen.length];
        lanes.run(
                chosen.length,
                (lane, i) -> {
                    values[i] = atCamera.apply(chosen[i], lane.path.forward(chosen[i]), lane);
                    lane.path.backward(chosen[i]);
                    reader.accept(lane.path, i);
                });
        return Arrays.stream(values).sum();
    }

    private FieldLoss atCamera(FrameLoss loss, boolean back) {
        return (frame, u, lane) -> {
            blur(frame, u.intensity(lane.intensity), lane.path);
            boolean whole = camera.equals(Window.corner(field));
            float[] seen =
                    whole
                            ? lane.intensity
                            : field.cut(
                                    lane.intensity,
                                    camera.row,
                                    camera.column,
                                    camera.size,
                                    lane.seen);
            double value = loss.apply(frame, seen, lane.scratch);
            if (back) {
                if (!whole) {
                    Arrays.fill(lane.intensity, 0);
                    field.paste(lane.intensity, camera.row, camera.column, camera.size, seen);
                }
                blur(frame, lane.intensity, lane.path);
                u.weigh(lane.intensity);
            }
            return value;
        };
    }

    /** The intensity of each frame. */
    public final List<float[]> intensities(Plane x) {
        float[][] all = new float[frames][];
        sweep(
                x,
                IntStream.range(0, frames).toArray(),
                (frame, intensity, _) -> {
                    all[frame] = intensity.clone();
                    return 0;
                },
                null);
        return List.of(all);
    }

    /**
     * Shows each frame's field at the camera to a reader, which may replace it by one to take back.
     */
    final void exchange(Plane x, ObjIntConsumer<Plane> reader, @Nullable Plane adjoint) {
        visit(
                x,
                IntStream.range(0, frames).toArray(),
                adjoint,
                (frame, u, _) -> {
                    Plane seen = camera.of(u);
                    reader.accept(seen, frame);
                    u.fill(0).paste(seen, camera.row, camera.column);
                    return 0;
                });
    }

    private double visit(Plane x, int[] chosen, @Nullable Plane gradient, FieldLoss loss) {
        begin(x);
        boolean back = gradient != null;
        double[] values = new double[chosen.length];
        lanes.run(
                chosen.length,
                (lane, i) -> {
                    values[i] = loss.apply(chosen[i], lane.path.forward(chosen[i]), lane);
                    if (back) {
                        lane.path.backward(chosen[i]);
                    }
                },
                (lane, i) -> {
                    if (back) {
                        lane.path.commit(chosen[i]);
                    }
                });
        if (gradient != null) {
            end(gradient);
        }
        return Arrays.stream(values).sum();
    }
}
