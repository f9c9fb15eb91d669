package org.phaseless.protocol;

import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.phaseless.BadInputException;

/**
 * One option of a command, as every front end sees it.
 *
 * @param name as on the command line, such as pixel-size
 * @param initial the default; empty where there is none
 * @param choices the allowed values of a choice, or suggestions for another kind
 * @param owner the choice that this option belongs to, such as instrument; empty if it always
 *     applies
 * @param ownerValue the value of that choice for which it applies, such as matrix
 */
public record Field(
        String name,
        Kind kind,
        String help,
        String initial,
        boolean required,
        boolean advanced,
        List<String> choices,
        String owner,
        String ownerValue) {

    /**
     * What a value is. An array is a file, a window or an ImgLib2 image, as the front end has it.
     */
    public enum Kind {
        FLAG,
        INTEGER,
        NUMBER,
        CHOICE,
        TEXT,
        FILE,
        ARRAY
    }

    /** The text of an array option whose values are in memory, and have no name. */
    public static final String IN_MEMORY = "(an image in memory)";

    public Field {
        choices = List.copyOf(choices);
    }

    /** The name in macros and SciJava commands, such as pixel_size. */
    public String key() {
        return name.replace('-', '_');
    }

    /** Whether the option applies, given the value of each choice. */
    public boolean applies(UnaryOperator<String> chosen) {
        return owner.isEmpty() || ownerValue.equals(chosen.apply(owner));
    }

    /** Finds an option by name, or says that there is none and which is nearest. */
    public static Field named(List<Field> fields, String name) {
        return fields.stream()
                .filter(field -> field.name.equals(name))
                .findFirst()
                .orElseThrow(() -> {
                    String hint =
                            fields.stream()
                                    .map(Field::name)
                                    .filter(known ->
                                            sharedEnds(known, name)
                                                    > 0.6 * Math.max(known.length(), name.length()))
                                    .max(Comparator.comparingInt(known -> sharedEnds(known, name)))
                                    .map(known -> "; did you mean '" + known + "'?")
                                    .orElse(".");
                    return new BadInputException("There is no option '%s'%s", name, hint);
                });
    }

    /**
     * The letters that two words share at their start and at their end: most of them, after a typo.
     */
    private static int sharedEnds(String a, String b) {
        int shorter = Math.min(a.length(), b.length());
        int start = 0;
        while (start < shorter && a.charAt(start) == b.charAt(start)) {
            start++;
        }
        int end = 0;
        while (start + end < shorter
                && a.charAt(a.length() - 1 - end) == b.charAt(b.length() - 1 - end)) {
            end++;
        }
        return start + end;
    }
}
