package org.phaseless.fiji;

import ij.macro.Interpreter;
import ij.plugin.frame.Recorder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.phaseless.BadInputException;
import org.phaseless.protocol.Field;

/**
 * A macro's option string, read strictly by the schema. ImageJ's own reader finds size= inside
 * pixel_size=, and passes over keys and choices that are misspelt.
 */
final class MacroOptions {
    private static final Pattern KEY = Pattern.compile("\\s*([^\\s=]+)(=?)");
    private static final Pattern BARE = Pattern.compile("(\\S*)");

    private MacroOptions() {}

    /** Reads key=value, key=[value with spaces], key=&variable and bare flags. */
    static Map<String, String> parse(List<Field> fields, String text) {
        // A bracket closes a value only where another option, or the end, follows.
        String flags =
                fields.stream()
                        .filter(field -> field.kind() == Field.Kind.FLAG)
                        .map(field -> "|" + field.key() + "(?:\\s|$)")
                        .collect(Collectors.joining());
        Pattern bracketed =
                Pattern.compile(
                        "\\[(.*?)](?=\\s*$|\\s+(?:[\\w-]+=|\\w+\\s*$" + flags + "))",
                        Pattern.DOTALL);
        Map<String, String> options = new LinkedHashMap<>();
        Matcher key = KEY.matcher(text);
        for (int at = 0; !text.substring(at).isBlank(); ) {
            if (!key.region(at, text.length()).lookingAt()) {
                throw new BadInputException(
                        "The options must be key=value, without spaces around '=', not '%s'.",
                        text.substring(at).strip());
            }
            Field field = Field.named(fields, key.group(1).replace('_', '-'));
            at = key.end();
            String value = "true";
            if (!key.group(2).isEmpty()) {
                Matcher matcher =
                        (text.startsWith("[", at) ? bracketed : BARE)
                                .matcher(text)
                                .region(at, text.length());
                if (!matcher.lookingAt()) {
                    throw new BadInputException(
                            "The value of '%s' opens a bracket that does not close.", key.group(1));
                }
                value = variableOr(matcher.group(1));
                at = matcher.end();
            } else if (field.kind() != Field.Kind.FLAG) {
                throw new BadInputException(
                        "The option '%s' needs a value, as in %s=VALUE.",
                        key.group(1), key.group(1));
            }
            if (options.put(field.name(), value) != null) {
                throw new BadInputException("The option '%s' is given twice.", key.group(1));
            }
        }
        options.values().removeIf(String::isBlank);
        return options;
    }

    private static String variableOr(String value) {
        Interpreter macro = Interpreter.getInstance();
        String variable =
                macro != null && value.startsWith("&")
                        ? macro.getVariableAsString(value.substring(1))
                        : null;
        return variable != null ? variable : value;
    }

    /** Gives the options to ImageJ's recorder, in the form that {@link #parse} reads. */
    static void record(List<Field> fields, Map<String, String> options) {
        if (Recorder.record) {
            // The recorder itself adds brackets only around spaces.
            options.forEach((name, value) ->
                    Recorder.recordOption(
                            Field.named(fields, name).key(),
                            value.startsWith("[") && !value.contains(" ")
                                    ? "[" + value + "]"
                                    : value));
        }
    }
}
