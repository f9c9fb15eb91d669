package org.phaseless.completion;

import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.option.Option;

/**
 * Fills in a matrix of low rank from some of its entries, by a spectral start and gradient descent
 * on its factors.
 */
public record Completion(
        @Option(help = "The rank", required = true, min = 1, max = 1000) int rank,
        @Option(
                        help =
                                "The descent: plain (Ma, Wang, Chi and Chen, 2020), regularised"
                                    + " against long rows (Sun and Luo, 2016), projected onto short"
                                    + " rows (Chen and Wainwright, 2015), or scaled (Tong, Ma and"
                                    + " Chi, 2021), which does not slow down where the singular"
                                    + " values differ widely",
                        initial = "scaled")
                Variant variant,
        @Option(
                        help =
                                "The step, over the largest singular value. By default it is 0.2,"
                                        + " or 0.5 if scaled; it is halved if the fit diverges",
                        min = 1e-9,
                        advanced = true)
                @Nullable Double stepSize,
        @Option(help = "Most steps", initial = "2000", min = 1, advanced = true) int iterations,
        @Option(
                        help = "Relative residual at which it stops",
                        initial = "0.000001",
                        min = 0,
                        max = 1,
                        advanced = true)
                double tolerance,
        @Option(
                        help = "Give the fit everywhere, and not the known entries as they were",
                        initial = "false",
                        advanced = true)
                boolean lowRank) {
    private static final double HELD_OUT = 0.02;

    /** The kinds of descent. */
    public enum Variant {
        SCALED,
        PLAIN,
        REGULARISED,
        PROJECTED
    }

    /**
     * The filled matrix.
     *
     * @param heldOutResidual of a first fit, on entries that it had not seen; NaN if there were too
     *     few
     * @param unfilled entries in rows or columns that have too few known ones, which stay NaN
     */
    public record Result(
            float[] matrix,
            double residual,
            double heldOutResidual,
            int heldOut,
            int unfilled,
            int steps,
            boolean symmetric) {}

    private record Fit(Factors factors, double residual, int steps) {}

    /** Unknown entries are not finite. The monitor is offered each iterate. */
    public Result fill(float[] given, int rows, long seed, Monitor monitor) {
        int columns = given.length / rows;
        boolean mirrored = rows == columns && isMirrored(given, rows);
        double unit =
                Math.sqrt(
                        IntStream.range(0, given.length)
                                .filter(i -> Float.isFinite(given[i]))
                                .mapToDouble(i -> (double) given[i] * given[i])
                                .average()
                                .orElse(0));
        float[] matrix =
                Vectors.of(
                        given.length,
                        i ->
                                (mirrored && !Float.isFinite(given[i])
                                                ? given[i % rows * rows + i / rows]
                                                : given[i])
                                        / unit);
        IntPredicate known = i -> Float.isFinite(matrix[i]);
        long count = IntStream.range(0, matrix.length).filter(known).count();
        if (rank >= Math.min(rows, columns) || count < (long) rank * (rows + columns - rank) / 2) {
            throw new BadInputException(
                    "A matrix of %d x %d with %d known entries, not all zero, cannot fix one of"
                            + " rank %d.",
                    rows, columns, count, rank);
        }
        IntUnaryOperator key = i -> mirrored ? Math.min(i, i % rows * rows + i / rows) : i;
        IntPredicate held =
                i ->
                        known.test(i)
                                && new SplittableRandom(seed + key.applyAsInt(i)).nextDouble()
                                        < HELD_OUT;
        int[] spared = IntStream.range(0, matrix.length).filter(held).toArray();
        Factors first =
                fit(
                                matrix,
                                rows,
                                known.and(held.negate()),
                                mirrored,
                                seed,
                                new Monitor.Part(monitor, 0, 0.5, false),
                                unit,
                                null)
                        .factors;
        double missed =
                spared.length < 8
                        ? Double.NaN
                        : Vectors.norm(
                                        Vectors.of(
                                                spared.length,
                                                k ->
                                                        first.at(
                                                                        spared[k] / columns,
                                                                        spared[k] % columns)
                                                                - matrix[spared[k]]))
                                / Vectors.norm(Vectors.select(matrix, spared));
        Fit fit =
                fit(
                        matrix,
                        rows,
                        known,
                        mirrored,
                        seed,
                        new Monitor.Part(monitor, 0.5, 0.5, true),
                        unit,
                        variant == Variant.SCALED ? first : null);
        return result(given, rows, known, fit, unit, missed, spared.length);
    }

    private Result result(
            float[] given,
            int rows,
            IntPredicate known,
            Fit fit,
            double unit,
            double missed,
            int heldOut) {
        int columns = given.length / rows;
        int[] inRow = new int[rows];
        int[] inColumn = new int[columns];
        IntStream.range(0, given.length)
                .filter(known)
                .forEach(i -> {
                    inRow[i / columns]++;
                    inColumn[i % columns]++;
                });
        float[] filled =
                Vectors.of(
                        given.length,
                        i ->
                                Float.isFinite(given[i]) && !lowRank
                                        ? given[i]
                                        : Math.min(inRow[i / columns], inColumn[i % columns]) < rank
                                                ? Double.NaN
                                                : unit * fit.factors.at(i / columns, i % columns));
        return new Result(
                filled,
                fit.residual,
                missed,
                heldOut,
                (int) IntStream.range(0, filled.length).filter(i -> Float.isNaN(filled[i])).count(),
                fit.steps,
                fit.factors.isSymmetric());
    }

    /**
     * Whether a square matrix has entries that are known on both sides of its diagonal, and all
     * those agree.
     */
    private static boolean isMirrored(float[] given, int rows) {
        return IntStream.range(0, given.length)
                        .allMatch(i ->
                                !(Math.abs(given[i] - given[i % rows * rows + i / rows])
                                        > 1e-5 * Math.abs(given[i])))
                && IntStream.range(0, given.length)
                        .anyMatch(i ->
                                i / rows != i % rows
                                        && Float.isFinite(
                                                given[i] + given[i % rows * rows + i / rows]));
    }

    /** It goes on from an earlier fit, if one is given, unless that diverges. */
    private Fit fit(
            float[] matrix,
            int rows,
            IntPredicate wanted,
            boolean mirrored,
            long seed,
            Monitor monitor,
            double unit,
            @Nullable Factors earlier) {
        int columns = matrix.length / rows;
        Entries byRow = Entries.of(matrix, rows, columns, columns, 1, wanted);
        Entries byColumn = Entries.of(matrix, columns, rows, 1, columns, wanted);
        double size = stepSize != null ? stepSize : variant == Variant.SCALED ? 0.5 : 0.2;
        for (int attempt = 0; ; attempt++, size /= 2) {
            Factors factors =
                    earlier != null && attempt == 0
                            ? earlier.fitting(byRow, byColumn)
                            : new Factors(
                                    byRow, byColumn, rank, mirrored, new SplittableRandom(seed));
            double least = Double.POSITIVE_INFINITY;
            double residual = 0;
            int steps = 0;
            for (int since = 0;
                    steps < iterations && since < 30 && least > tolerance && residual < 2 * least;
                    steps++, since++) {
                monitor.checkCancelled();
                residual = Math.sqrt(factors.step(variant, size) / byRow.count());
                since = residual < 0.999 * least ? 0 : since;
                least = Math.min(least, residual);
                monitor.progress(
                        Math.clamp(Math.log(least) / Math.log(tolerance + 1e-9), 0, 1),
                        "Completing");
                monitor.preview(
                        () ->
                                NdArray.of(
                                        Vectors.of(
                                                matrix.length,
                                                i -> unit * factors.at(i / columns, i % columns)),
                                        rows,
                                        columns),
                        residual);
            }
            if (residual < 1.1 * least + tolerance || attempt == 10) {
                return new Fit(factors, residual, steps);
            }
        }
    }
}
