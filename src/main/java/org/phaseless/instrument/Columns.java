package org.phaseless.instrument;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.option.Length;

/** Takes pairs of numbers, one for each frame, from a table or an array. */
final class Columns {
    private static final Pattern FRAME =
            Pattern.compile("(frame|led|index|image|n|no|nr|number|id)(number|no|index)?");

    private Columns() {}

    /**
     * The LEDs' apertures along y and along x. Without names the columns are frame, if there are
     * three, x and y.
     */
    static float[][] apertures(NdArray table) {
        return pairs("leds", table, "na_?y|ky|y|sin_?y", "na_?x|kx|x|sin_?x", true, _ -> 1);
    }

    /** Rows and columns in pixels. Named columns may be lengths, if the pixel's size is known. */
    static float[][] positions(NdArray table, double pixel) {
        return pairs(
                "positions",
                table,
                "(pos(ition)?)?(y|rows?)(px|pixels?|.?m|microns?)?",
                "(pos(ition)?)?(x|col(umn)?s?)(px|pixels?|.?m|microns?)?",
                false,
                name ->
                        Length.unitOf(name)
                                .map(unit -> {
                                    if (pixel == 0) {
                                        throw new BadInputException(
                                                "The positions' column '%s' is a length, so the"
                                                        + " option 'pixel-size' is needed.",
                                                name);
                                    }
                                    return unit.micrometres() / pixel;
                                })
                                .orElse(1.0));
    }

    private static float[][] pairs(
            String option,
            NdArray table,
            String first,
            String second,
            boolean xLeads,
            ToDoubleFunction<String> scale) {
        Map<String, NdArray> named = table.details().companions();
        float[][] columns;
        float[] frames = new float[0];
        if (named.isEmpty()) {
            float[][] all = plain(option, table);
            frames = all.length == 3 ? all[0] : frames;
            columns =
                    new float[][] {
                        all[all.length - (xLeads ? 1 : 2)], all[all.length - (xLeads ? 2 : 1)]
                    };
        } else {
            columns =
                    Stream.of(first, second)
                            .map(pattern ->
                                    find(named, Pattern.compile(pattern))
                                            .orElseThrow(() ->
                                                    new BadInputException(
                                                            "The table of '%s' has the columns %s,"
                                                                    + " but needs %s.",
                                                            option,
                                                            named.keySet(),
                                                            xLeads
                                                                    ? "na_x and na_y"
                                                                    : "row and column, or y and"
                                                                            + " x")))
                            .map(column ->
                                    Vectors.of(
                                            column.getValue().real().length,
                                            j ->
                                                    column.getValue().real()[j]
                                                            * scale.applyAsDouble(column.getKey())))
                            .toArray(float[][]::new);
            frames = find(named, FRAME).map(column -> column.getValue().real()).orElse(frames);
        }
        if (!Vectors.isFinite(columns[0]) || !Vectors.isFinite(columns[1])) {
            throw new BadInputException(
                    "The table of '%s' has cells that are not finite numbers.", option);
        }
        return inOrder(option, columns, frames);
    }

    private static Optional<Map.Entry<String, NdArray>> find(
            Map<String, NdArray> columns, Pattern name) {
        return columns.entrySet().stream()
                .filter(column ->
                        name.matcher(
                                        column.getKey()
                                                .toLowerCase(Locale.ROOT)
                                                .replaceAll("\\P{L}", ""))
                                .matches())
                .findFirst();
    }

    private static float[][] plain(String option, NdArray table) {
        int[] shape = Arrays.stream(table.shape()).filter(length -> length > 1).toArray();
        boolean across = shape.length == 2 && shape[0] == 2 && shape[1] > 3;
        if (table.isComplex() || shape.length != 2 || (!across && shape[1] > 3)) {
            throw new BadInputException(
                    "The option '%s' must have one row of two numbers for each frame, but its shape"
                            + " is %s.",
                    option, NdArray.describe(table.shape()));
        }
        return IntStream.range(0, shape[across ? 0 : 1])
                .mapToObj(k ->
                        across
                                ? table.vector(k, shape[1])
                                : Vectors.of(shape[0], j -> table.real()[j * shape[1] + k]))
                .toArray(float[][]::new);
    }

    /** Sorts the rows by their frame numbers, if they have any. */
    private static float[][] inOrder(String option, float[][] columns, float[] frames) {
        int[] order = Vectors.order(frames);
        for (int i = 1; i < order.length; i++) {
            if (frames[order[i]] != frames[order[i - 1]] + 1) {
                throw new BadInputException(
                        "In the table of '%s', the frame %s follows %s; the frames' numbers must"
                                + " run without gaps or repeats.",
                        option, frames[order[i]], frames[order[i - 1]]);
            }
        }
        return frames.length == 0
                ? columns
                : new float[][] {
                    Vectors.select(columns[0], order), Vectors.select(columns[1], order)
                };
    }
}
