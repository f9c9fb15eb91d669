package org.phaseless.option;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;

/** A positive length, typed with its unit. */
public record Length(double micrometres) {
    private static final Pattern FORM =
            Pattern.compile("(\\d*\\.?\\d+(?:[eE][-+]?\\d+)?)\\s*(\\p{L}+)");
    private static final Map<String, Double> MICROMETRES =
            Map.of(
                    "nm", 1e-3, "um", 1.0, "\u00b5m", 1.0, "\u03bcm", 1.0, "micron", 1.0, "microns",
                    1.0, "mm", 1e3, "cm", 1e4, "m", 1e6);

    static Length parse(String option, String text) {
        Matcher matcher = FORM.matcher(text);
        double value =
                matcher.matches()
                        ? Double.parseDouble(matcher.group(1))
                                * MICROMETRES.getOrDefault(matcher.group(2), 0.0)
                        : 0;
        if (value <= 0 || !Double.isFinite(value)) {
            throw new BadInputException(
                    "The option '%s' must be a positive length with a decimal point and a unit (nm,"
                            + " um, mm, cm or m), such as 0.65um, not '%s'.",
                    option, text);
        }
        return new Length(value);
    }
}
