package org.phaseless.option;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;

/** A positive length, typed with its unit. */
public record Length(double micrometres) {
    private static final Pattern FORM =
            Pattern.compile("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)\\s*(\\p{L}*)");
    private static final Map<String, Double> MICROMETRES =
            Map.of(
                    "pm", 1e-6, "nm", 1e-3, "um", 1.0, "\u00b5m", 1.0, "\u03bcm", 1.0, "micron",
                    1.0, "microns", 1.0, "mm", 1e3, "cm", 1e4, "m", 1e6);

    static Length parse(String option, String text) {
        double value = signed(text);
        if (!(value > 0)) {
            throw new BadInputException(
                    "The option '%s' must be a positive length with a decimal point and a unit (nm,"
                            + " um, mm, cm or m), such as 0.65um, not '%s'.",
                    option, text);
        }
        return new Length(value);
    }

    /** In micrometres; NaN if the text is no length. Zero needs no unit. */
    static double signed(String text) {
        Matcher matcher = FORM.matcher(text.strip().replace('\u2212', '-'));
        if (!matcher.matches()) {
            return Double.NaN;
        }
        double number = Double.parseDouble(matcher.group(1));
        double value =
                number == 0 && matcher.group(2).isEmpty()
                        ? 0
                        : number * MICROMETRES.getOrDefault(matcher.group(2), Double.NaN);
        return Math.abs(value) < 1e12 ? value : Double.NaN;
    }

    /** An axis's step, if it is a length. */
    public static Optional<Length> of(Axis axis) {
        return Optional.ofNullable(MICROMETRES.get(axis.unit()))
                .map(unit -> new Length(unit * axis.step()));
    }

    /** The unit that ends a column's name, as in z_um or "Distance (mm)". */
    public static Optional<Length> unitOf(String column) {
        List<String> words = List.of(column.toLowerCase(Locale.ROOT).split("\\P{L}+"));
        return Optional.ofNullable(words.isEmpty() ? null : MICROMETRES.get(words.getLast()))
                .map(Length::new);
    }
}
