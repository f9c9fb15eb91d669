package org.phaseless.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.BadInputException;
import org.phaseless.protocol.Field;

/** Reads --name value, --name=value and bare flags. */
final class Arguments {
    private Arguments() {}

    static Map<String, String> parse(List<Field> fields, List<String> words) {
        Map<String, String> options = new LinkedHashMap<>();
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.pop();
            if (!word.startsWith("--")) {
                throw new BadInputException(
                        "'%s' is not an option: options start with --, and a value with spaces"
                                + " needs quotes.",
                        word);
            }
            String[] parts = word.substring(2).split("=", 2);
            Field field = Field.named(fields, parts[0]);
            boolean valueFollows = !rest.isEmpty() && !rest.getFirst().startsWith("--");
            String value =
                    parts.length == 2
                            ? parts[1]
                            : valueFollows
                                    ? rest.pop()
                                    : field.kind() == Field.Kind.FLAG ? "true" : "";
            if (value.isBlank()) {
                throw new BadInputException("The option '%s' needs a value.", field.name());
            }
            if (options.put(field.name(), value) != null) {
                throw new BadInputException("The option '%s' is given twice.", field.name());
            }
        }
        return options;
    }
}
