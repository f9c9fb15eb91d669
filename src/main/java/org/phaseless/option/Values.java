package org.phaseless.option;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.phaseless.BadInputException;

/** Reads one option's text, the same in every locale. */
public final class Values {
    private Values() {}

    static boolean flag(String name, String text) {
        return choice(name, text, List.of("true", "false")).equals("true");
    }

    static String choice(String name, String text, List<String> choices) {
        String word = text.toLowerCase(Locale.ROOT);
        if (!choices.contains(word)) {
            throw new BadInputException(
                    "The option '%s' must be one of %s, not '%s'.",
                    name, String.join(", ", choices), text);
        }
        return word;
    }

    static long integer(String name, String text, Option option, long largest) {
        BigDecimal value = number(name, text, option);
        try {
            long whole = value.longValueExact();
            if (whole <= largest && whole >= -largest) {
                return whole;
            }
        } catch (ArithmeticException _) {
            // Refused below, like a whole number that is too large.
        }
        throw new BadInputException(
                "The option '%s' must be a whole number of at most %d, not '%s'.",
                name, largest, text);
    }

    static BigDecimal number(String name, String text, Option option) {
        BigDecimal value;
        try {
            value = new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw new BadInputException(
                    "The option '%s' must be a number, with a decimal point and no commas, not"
                            + " '%s'.",
                    name, text);
        }
        boolean low = value.doubleValue() < option.min();
        if (low || value.doubleValue() > option.max()) {
            throw new BadInputException(
                    "The option '%s' must be at %s %s, not %s.",
                    name,
                    low ? "least" : "most",
                    BigDecimal.valueOf(low ? option.min() : option.max())
                            .stripTrailingZeros()
                            .toPlainString(),
                    text);
        }
        return value;
    }

    public static Path path(String name, String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new BadInputException(
                    "The option '%s' is not a valid path: %s.", name, e.getReason());
        }
    }
}
