package org.phaseless.option;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;

/**
 * Where a search starts: a kind of start by name, or an array's file.
 *
 * @param array for a file
 */
public record StartChoice(Kind kind, @Nullable NdArray array) {
    public static final StartChoice AUTO = new StartChoice(Kind.AUTO, null);

    /** The kinds of start. */
    public enum Kind {
        AUTO,
        SPECTRAL,
        TRUNCATED,
        OPTIMAL,
        RANDOM,
        FILE
    }

    private static Optional<Kind> named(String text) {
        return Arrays.stream(Kind.values())
                .filter(kind ->
                        kind != Kind.FILE && Schema.word(kind).equalsIgnoreCase(text.strip()))
                .findFirst();
    }

    public static boolean isFile(String text) {
        return named(text).isEmpty();
    }

    static StartChoice parse(String option, String text, Binder.ArraySource arrays) {
        if (isFile(text) && !text.contains(".")) {
            throw new BadInputException(
                    "The option '%s' must be auto, spectral, truncated, optimal, random or a file,"
                            + " not '%s'.",
                    option, text);
        }
        return named(text)
                .map(kind -> new StartChoice(kind, null))
                .orElseGet(() -> new StartChoice(Kind.FILE, arrays.read(option, text)));
    }
}
