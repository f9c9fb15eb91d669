package org.phaseless.joint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.Frames;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.SavedGeometry;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Solves a large field under LEDs in overlapping tiles, as the LEDs' angles and the pupil change
 * across it. The middle tile goes first, and the others start from its geometry and response. Each
 * is turned to match those already placed.
 */
final class Tiles {
    private static final int OVERLAP = 24;

    private record Tile(int row, int column) {}

    private final Microscope.Fpm fpm;
    private final Frames frames;
    private final @Nullable CameraCurve curve;
    private final Goal goal;
    private final Grid size;

    Tiles(Microscope.Fpm fpm, Frames frames, @Nullable CameraCurve curve, Goal goal) {
        this.fpm = fpm;
        this.frames = frames;
        this.curve = curve;
        this.goal = goal;
        size =
                new Grid(
                        Math.min(fpm.tile(), fpm.frame().height()),
                        Math.min(fpm.tile(), fpm.frame().width()));
    }

    static boolean areNeeded(Microscope.Fpm fpm) {
        return Math.max(fpm.frame().height(), fpm.frame().width()) > fpm.tile();
    }

    private static int[] starts(int length, int side) {
        int count = length == side ? 1 : Math.ceilDiv(length - OVERLAP, side - OVERLAP);
        return IntStream.range(0, count)
                .map(i -> count == 1 ? 0 : (length - side) * i / (count - 1))
                .toArray();
    }

    private double down(Tile tile) {
        return (tile.row + (size.height() - fpm.frame().height()) / 2.0) * fpm.light().pixel();
    }

    private double right(Tile tile) {
        return (tile.column + (size.width() - fpm.frame().width()) / 2.0) * fpm.light().pixel();
    }

    Solution solve() {
        List<Tile> tiles =
                Arrays.stream(starts(fpm.frame().height(), size.height()))
                        .boxed()
                        .flatMap(row ->
                                Arrays.stream(starts(fpm.frame().width(), size.width()))
                                        .mapToObj(column -> new Tile(row, column)))
                        .sorted(
                                Comparator.comparingDouble(
                                        tile -> Math.hypot(down(tile), right(tile))))
                        .toList();
        int factor = fpm.upsampling();
        Plane sum =
                new Plane(new Grid(fpm.frame().height() * factor, fpm.frame().width() * factor));
        float[] weights = new float[sum.grid().size()];
        float[] misfit = new float[frames.count() * fpm.frame().size()];
        List<Solution> solved = new ArrayList<>();
        for (Tile tile : tiles) {
            Solution part =
                    solve(
                            tile,
                            tiles.getFirst(),
                            solved.isEmpty() ? null : solved.getFirst().findings().instrument(),
                            solved.size(),
                            tiles.size());
            blend(part.x(), tile.row * factor, tile.column * factor, sum, weights);
            for (int row = 0; row < frames.count() * size.height(); row++) {
                int at =
                        row / size.height() * fpm.frame().size()
                                + (tile.row + row % size.height()) * fpm.frame().width()
                                + tile.column;
                System.arraycopy(part.misfit(), row * size.width(), misfit, at, size.width());
            }
            solved.add(
                    new Solution(
                            sum,
                            part.lit(),
                            misfit,
                            part.residual(),
                            part.heldOut(),
                            part.contrastMissed(),
                            part.response(),
                            part.findings()));
        }
        sum.weigh(Vectors.of(weights.length, i -> 1 / weights[i]));
        // Empty tiles have no contrast to predict, so the verdict is that of a tile which is worse
        // than most.
        Solution typical =
                solved.stream()
                        .sorted(Comparator.comparingDouble(Solution::contrastMissed))
                        .toList()
                        .get(2 * solved.size() / 3);
        Findings findings = solved.getFirst().findings();
        findings.fitted().put("tiles", tiles.size());
        return new Solution(
                sum,
                typical.lit(),
                misfit,
                Math.sqrt(
                        solved.stream()
                                .mapToDouble(part -> part.residual() * part.residual())
                                .average()
                                .orElseThrow()),
                typical.heldOut(),
                typical.contrastMissed(),
                solved.getFirst().response(),
                findings);
    }

    private Solution solve(
            Tile tile, Tile first, @Nullable Map<String, NdArray> known, int index, int count) {
        float[][] leds = fpm.leds().seenFrom(down(tile), right(tile));
        Microscope.Fpm part =
                new Microscope.Fpm(
                        fpm.light(),
                        size,
                        (_, _) -> leds,
                        fpm.upsampling(),
                        fpm.defocus(),
                        fpm.pupil(),
                        fpm.brightness(),
                        fpm.padding(),
                        fpm.tile());
        if (known != null) {
            float[][] middle = fpm.leds().seenFrom(down(first), right(first));
            part = SavedGeometry.applied(part, known, (axis, j) -> leds[axis][j] - middle[axis][j]);
        }
        int factor = fpm.upsampling();
        Grid fine = new Grid(size.height() * factor, size.width() * factor);
        float[] support =
                goal.support().length == 0
                        ? goal.support()
                        : new Grid(fpm.frame().height() * factor, fpm.frame().width() * factor)
                                .cut(
                                        goal.support(),
                                        tile.row * factor,
                                        tile.column * factor,
                                        fine,
                                        new float[fine.size()]);
        return new OpticalSolver(
                        part,
                        frames.cut(tile.row, tile.column, size),
                        known == null || curve != null ? curve : CameraCurve.saved(known),
                        goal.forPart(support, done -> goal.watch().accept((index + done) / count)))
                .solve();
    }

    private void blend(Plane tile, int row, int column, Plane sum, float[] weights) {
        Grid grid = tile.grid();
        double ramp = OVERLAP * fpm.upsampling();
        float[] window =
                grid.fill((y, x) ->
                        Math.pow(
                                Math.min(1, (Math.min(y, grid.height() - 1 - y) + 0.5) / ramp)
                                        * Math.min(
                                                1,
                                                (Math.min(x, grid.width() - 1 - x) + 0.5) / ramp),
                                2));
        tile.weigh(window);
        sum.paste(
                tile.rotate(tile.angleTo(new Plane(grid).cutFrom(sum, row, column))), row, column);
        sum.grid().paste(weights, row, column, grid, window);
    }
}
