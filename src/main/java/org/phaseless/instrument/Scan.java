package org.phaseless.instrument;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.FrameLoss;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * A window that moves over an array: frame j is a transform of the window times the array's patch
 * at position j. In ptychography they are the probe and the object; in Fourier ptychography, the
 * pupil and the object's spectrum. The patch starts at a whole pixel, and the window is moved by
 * the rest, by Fourier interpolation.
 */
public abstract sealed class Scan extends Optics permits ProbeScan, LedScan {

    private final Grid size;
    private final Parameter rows;
    private final Parameter columns;
    private final int[][] anchors;
    private final float[] alongY;
    private final float[] alongX;
    private final Plane array;
    private final Plane window;
    private final Plane windowSpectrum;
    private final Plane arraySum;
    private final Plane windowSum;
    private final Plane spectrumSum;
    private boolean windowMoves;

    /** The positions are the rows, and the columns, at which each patch starts. */
    Scan(Grid grid, Window view, Grid size, Window camera, float[][] positions, double spread) {
        super(positions[0].length, grid, view, size, camera);
        this.size = size;
        float[] together = new float[positions[0].length];
        Arrays.fill(together, 1);
        rows = new Parameter(Parameter.Layout.PER_FRAME, positions[0], spread).fixing(together);
        columns = new Parameter(Parameter.Layout.PER_FRAME, positions[1], spread).fixing(together);
        anchors = new int[2][together.length];
        alongY = size.spectrum((y, _) -> -y);
        alongX = size.spectrum((_, x) -> -x);
        array = new Plane(grid);
        arraySum = new Plane(grid);
        window = new Plane(size);
        windowSpectrum = new Plane(size);
        windowSum = new Plane(size);
        spectrumSum = new Plane(size);
        settle();
    }

    /**
     * Writes the array of an object and the window, and returns whether the window's gradient is
     * wanted.
     */
    abstract boolean prepare(Plane x, Plane scanned, Plane moving);

    /**
     * Takes the gradients in the array, and in the window if it was wanted, back to the object and
     * the geometry.
     */
    abstract void finish(Plane scanned, Plane moving, Plane gradient);

    /** Takes the product to the camera, or back. */
    abstract void transform(Plane field, boolean back);

    /**
     * The transfer function from the product to the camera in the near field, where the frame moves
     * with the window.
     */
    @Nullable Plane nearField() {
        return null;
    }

    /** The patches' first rows and first columns. */
    public final List<Parameter> positions() {
        return List.of(rows, columns);
    }

    /** Moves the patches to whole pixels, which halves the FFTs. */
    public final void roundPositions() {
        positions()
                .forEach(axis ->
                        Vectors.copy(
                                Vectors.of(frames(), j -> Math.round(axis.values()[j])),
                                axis.values()));
    }

    public final Grid windowSize() {
        return size;
    }

    @Override
    public final void settle() {
        Arrays.setAll(anchors[0], j -> Math.round(rows.values()[j]));
        Arrays.setAll(anchors[1], j -> Math.round(columns.values()[j]));
    }

    /** The sum of an image of the window's size over all positions. */
    final float[] coverage(float[] image) {
        float[] total = new float[grid().size()];
        for (int j = 0; j < frames(); j++) {
            grid().paste(total, anchors[0][j], anchors[1][j], size, image);
        }
        return total;
    }

    @Override
    final void begin(Plane x) {
        windowMoves = prepare(x, array, window);
        windowSpectrum.set(window).forward().scale(1.0 / size.size());
        List.of(arraySum, windowSum, spectrumSum).forEach(sum -> sum.fill(0));
    }

    @Override
    final void end(Plane gradient) {
        finish(arraySum, windowSum.add(1.0 / size.size(), spectrumSum.backward()), gradient);
    }

    /**
     * One pass of {@link BatchStep}s, with the positions at whole pixels. Returns the loss that the
     * batches met.
     */
    final double descend(
            Plane x, int[] order, FrameLoss loss, double rate, BiConsumer<Plane, Plane> result) {
        begin(x);
        windowMoves = true;
        BatchStep step = new BatchStep(array, window, anchors, rate / size.size());
        double total = 0;
        for (int first = 0; first < order.length; first += BatchStep.FRAMES) {
            int[] batch =
                    Arrays.copyOfRange(
                            order, first, Math.min(order.length, first + BatchStep.FRAMES));
            step.begin(batch);
            total +=
                    roundTrips(
                            batch,
                            loss,
                            (path, i) ->
                                    step.take(
                                            i, ((PatchPath) path).field, ((PatchPath) path).patch));
            step.finish();
        }
        result.accept(array, window);
        return total;
    }

    @Override
    final Path newPath() {
        return new PatchPath();
    }

    private final class PatchPath implements Path {
        private final Plane patch = new Plane(size);
        private final Plane ramp = new Plane(size);
        private final Plane shifted = new Plane(size);
        private final Plane field = new Plane(size);
        private final Plane passed = new Plane(nearField() == null ? new Grid(0, 0) : size);
        private final float[] turns = new float[size.size()];
        private boolean between;

        @Override
        public Plane forward(int frame) {
            float y = rows.values()[frame] - anchors[0][frame];
            float x = columns.values()[frame] - anchors[1][frame];
            between = y != 0 || x != 0 || rows.isFree();
            if (between) {
                for (int i = 0; i < turns.length; i++) {
                    turns[i] = y * alongY[i] + x * alongX[i];
                }
                shifted.setProduct(windowSpectrum, ramp.setPhasors(1, turns)).backward();
            }
            field.setProduct(
                    patch.cutFrom(array, anchors[0][frame], anchors[1][frame]),
                    between ? shifted : window);
            transform(field, false);
            Plane transfer = nearField();
            if (transfer != null) {
                passed.setProduct(field, transfer);
                field.set(between ? passed.setConjugateProduct(passed, ramp) : passed).backward();
            }
            return field;
        }

        @Override
        public void backward(int frame) {
            rows.gradient()[frame] = 0;
            columns.gradient()[frame] = 0;
            Plane transfer = nearField();
            if (transfer != null) {
                addSlopes(frame, -1, passed, field.forward());
                field.setConjugateProduct(
                        between ? field.setProduct(field, ramp) : field, transfer);
            }
            transform(field, true);
            if (windowMoves || rows.isFree()) {
                patch.setConjugateProduct(field, patch);
                if (between) {
                    addSlopes(
                            frame,
                            1,
                            windowSpectrum,
                            patch.setConjugateProduct(patch.forward(), ramp));
                }
            }
            field.setConjugateProduct(field, between ? shifted : window);
        }

        private void addSlopes(int frame, int sign, Plane spectrum, Plane gradient) {
            if (rows.isFree()) {
                spectrum.torque(gradient, turns);
                rows.gradient()[frame] += (float) (sign * 2 * Math.PI * Vectors.dot(turns, alongY));
                columns.gradient()[frame] +=
                        (float) (sign * 2 * Math.PI * Vectors.dot(turns, alongX));
            }
        }

        @Override
        public void commit(int frame) {
            arraySum.paste(field, anchors[0][frame], anchors[1][frame]);
            if (windowMoves) {
                (between ? spectrumSum : windowSum).add(1, patch);
            }
        }
    }
}
