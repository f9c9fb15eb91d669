package org.phaseless.option;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;

/**
 * Signed lengths, typed as a list, as START:STEP:STOP, or as a table's file.
 *
 * @param micrometres none for auto
 */
public record Distances(float[] micrometres) {
    private static final int MOST = 10_000;
    private static final Pattern FILE = Pattern.compile("(?i).*\\.(csv|tsv|txt)(:.*)?");

    /** Whether the text names a table. */
    public static boolean isFile(String text) {
        return FILE.matcher(text).matches();
    }

    static Distances parse(String option, String text, Binder.ArraySource tables) {
        if (text.equalsIgnoreCase("auto")) {
            return new Distances(new float[0]);
        }
        if (isFile(text)) {
            return of(option, tables.read(option, text));
        }
        boolean range = text.contains(":");
        double[] given =
                Arrays.stream(text.split(range ? ":" : "[,;]", -1))
                        .mapToDouble(Length::signed)
                        .toArray();
        if (Arrays.stream(given).anyMatch(Double::isNaN) || (range && given.length != 3)) {
            throw new BadInputException(
                    "The option '%s' must be lengths that each have a unit (nm, um, mm, cm or m),"
                            + " such as 100um,-2.5um or -10um:5um:10um, not '%s'.",
                    option, text);
        }
        double count =
                range ? Math.floor((given[2] - given[0]) / given[1] + 1e-6) + 1 : given.length;
        if (!(count >= 1 && count <= MOST)) {
            throw new BadInputException(
                    "The option '%s' must give from 1 to %,d lengths, which '%s' does not.",
                    option, MOST, text);
        }
        float[] values = new float[(int) count];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) (range ? given[0] + i * given[1] : given[i]);
        }
        return new Distances(values);
    }

    private static Distances of(String option, NdArray table) {
        List<String> columns =
                table.details().companions().keySet().stream()
                        .filter(name -> Length.unitOf(name).isPresent())
                        .toList();
        if (columns.size() != 1) {
            throw new BadInputException(
                    columns.isEmpty()
                            ? "The table of '%s' needs a column whose name ends in its unit, such"
                                    + " as z_um."
                            : "The table of '%s' has several columns of lengths, %s; name one, as"
                                    + " in FILE:COLUMN.",
                    option,
                    columns);
        }
        float[] values =
                Objects.requireNonNull(table.details().companions().get(columns.getFirst()))
                        .real()
                        .clone();
        for (int i = 0; i < values.length; i++) {
            values[i] *= (float) Length.unitOf(columns.getFirst()).orElseThrow().micrometres();
            if (!Float.isFinite(values[i])) {
                throw new BadInputException(
                        "The table of '%s' has no number in row %d.", option, i + 1);
            }
        }
        return new Distances(values);
    }

    public boolean isAuto() {
        return micrometres.length == 0;
    }

    /** The lengths, which must be so many. */
    public float[] exactly(String option, int count) {
        if (micrometres.length != count) {
            throw new BadInputException(
                    "The option '%s' takes %s.",
                    option, count == 1 ? "one length" : count + " lengths");
        }
        return micrometres;
    }
}
