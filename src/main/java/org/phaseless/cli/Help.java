package org.phaseless.cli;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.api.Runner;
import org.phaseless.method.Method;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;
import org.phaseless.study.Reproduction;

/** The command line's help, and the manual's table of options, both from the schema. */
public final class Help {
    private Help() {}

    static String overview() {
        StringBuilder text =
                new StringBuilder(
                        "Phaseless recovers objects from measurements without phase.\n\n");
        text.append(
                entry(
                        "demo",
                        "Reconstructs handwritten digits, and writes a picture into target/demo."));
        Runner.commands().forEach((key, type) -> text.append(entry(key, Schema.summary(type))));
        text.append(entry("reproduce", Schema.summary(Reproduction.class)));
        text.append(entry("methods", "Lists the methods."));
        return text
                + "\n"
                + "'phaseless COMMAND --help' lists a command's options. --stack-trace shows where"
                + " an error arose.\n";
    }

    static String methods() {
        return Schema.alternatives(Method.class).entrySet().stream()
                .map(method -> entry(method.getKey(), Schema.summary(method.getValue())))
                .collect(Collectors.joining());
    }

    static String of(Class<?> command) {
        return "phaseless "
                + Schema.key(command)
                + ": "
                + Schema.summary(command)
                + "\n\n"
                + rows(command).stream()
                        .map(row ->
                                entry(
                                        "--"
                                                + row.getFirst().name()
                                                + " "
                                                + placeholder(row.getFirst()),
                                        describe(row)))
                        .collect(Collectors.joining());
    }

    /** The text of docs/options.md. */
    public static String manualPage() {
        StringBuilder page =
                new StringBuilder(
                        """
                        # Options

                        Every front end has the same options. `--pixel-size` on the command line is `pixel_size` in a macro and in SciJava, and
                        `pixel-size` in Java and in a settings file. The command line needs `--output`.
                        """);
        Stream.concat(Runner.commands().values().stream(), Stream.of(Reproduction.class))
                .forEach(type -> {
                    page.append("\n## ")
                            .append(Schema.key(type))
                            .append("\n\n")
                            .append(Schema.summary(type))
                            .append("\n\n| Option | Value | Meaning |\n|-|-|-|\n");
                    for (List<Field> row : rows(type)) {
                        Field field = row.getFirst();
                        page.append(
                                "| `"
                                        + field.name()
                                        + "` | "
                                        + placeholder(field).replace("|", ", ")
                                        + " | "
                                        + describe(row).replace("|", "\\|")
                                        + " |\n");
                    }
                });
        return page.toString();
    }

    private static String placeholder(Field field) {
        return switch (field.kind()) {
            case FLAG -> "";
            case CHOICE -> String.join("|", field.choices());
            case ARRAY, FILE -> "PATH";
            case INTEGER -> "N";
            case NUMBER -> "X";
            case TEXT -> "TEXT";
        };
    }

    /** The options, with those that several instruments or methods have alike in one row. */
    private static Collection<List<Field>> rows(Class<?> command) {
        return Schema.of(command).stream()
                .collect(
                        Collectors.groupingBy(
                                field ->
                                        List.of(
                                                field.name(),
                                                field.owner(),
                                                field.help(),
                                                field.initial()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                .values();
    }

    private static String describe(List<Field> row) {
        Field field = row.getFirst();
        String owner =
                field.owner().isEmpty()
                        ? ""
                        : "With "
                                + field.owner()
                                + " "
                                + row.stream()
                                        .map(Field::ownerValue)
                                        .collect(Collectors.joining(", "))
                                + ". ";
        String initial =
                field.initial().isEmpty() || field.kind() == Field.Kind.FLAG
                        ? ""
                        : " Default: " + field.initial() + ".";
        return owner + field.help() + "." + (field.required() ? " Required." : initial);
    }

    private static String entry(String term, String text) {
        return "  " + term.strip() + "\n" + text.replaceAll("(.{1,90})(?: |$)", "      $1\n");
    }
}
