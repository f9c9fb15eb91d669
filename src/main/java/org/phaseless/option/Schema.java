package org.phaseless.option;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.phaseless.protocol.Field;

/** Lists the options that a command's record declares. */
public final class Schema {
    private static final Map<Class<?>, List<Field>> FIELDS = new ConcurrentHashMap<>();
    private static final Map<String, String> NAMES = new ConcurrentHashMap<>();

    private Schema() {}

    /** Every option of a command, each choice followed by the options of its alternatives. */
    public static List<Field> of(Class<?> command) {
        return FIELDS.computeIfAbsent(
                command,
                _ -> {
                    List<Field> fields = new ArrayList<>();
                    collect(command, key(command), "", "", fields);
                    return List.copyOf(fields);
                });
    }

    public static String key(Class<?> named) {
        return named.getAnnotation(Named.class).key();
    }

    public static String summary(Class<?> named) {
        return named.getAnnotation(Named.class).summary();
    }

    /** The records of a sealed interface, by key, in the order of its permits clause. */
    public static Map<String, Class<?>> alternatives(Class<?> sealed) {
        Map<String, Class<?>> alternatives = new LinkedHashMap<>();
        for (Class<?> alternative : sealed.getPermittedSubclasses()) {
            alternatives.put(key(alternative), alternative);
        }
        return alternatives;
    }

    /** An enum constant as users type it. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String name(RecordComponent component) {
        return NAMES.computeIfAbsent(
                component.getName(),
                camel -> camel.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT));
    }

    static boolean belongsTo(Option option, String command) {
        return option.only().isEmpty() || option.only().equals(command);
    }

    /** The values that an enum or a sealed interface allows; none for another type. */
    static List<String> choices(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> word((Enum<?>) constant))
                    .toList();
        }
        return type.isInterface() && type.isSealed()
                ? List.copyOf(alternatives(type).keySet())
                : List.of();
    }

    static Field.Kind kind(Class<?> type) {
        if (!choices(type).isEmpty()) {
            return Field.Kind.CHOICE;
        }
        return switch (type.getSimpleName()) {
            case "boolean" -> Field.Kind.FLAG;
            case "int", "long", "Integer" -> Field.Kind.INTEGER;
            case "double", "Double" -> Field.Kind.NUMBER;
            case "Path" -> Field.Kind.FILE;
            case "NdArray", "ImageSet" -> Field.Kind.ARRAY;
            default -> Field.Kind.TEXT;
        };
    }

    private static void collect(
            Class<?> group, String command, String owner, String ownerValue, List<Field> fields) {
        for (RecordComponent component : group.getRecordComponents()) {
            Option option = component.getAnnotation(Option.class);
            Class<?> type = component.getType();
            if (option == null) {
                collect(type, command, owner, ownerValue, fields);
            } else if (belongsTo(option, command)
                    && fields.stream()
                            .noneMatch(field ->
                                    field.name().equals(name(component))
                                            && field.ownerValue().equals(ownerValue))) {
                Field.Kind kind = kind(type);
                List<String> choices =
                        kind == Field.Kind.CHOICE ? choices(type) : List.of(option.suggestions());
                fields.add(
                        new Field(
                                name(component),
                                kind,
                                option.help(),
                                option.initial(),
                                option.required(),
                                option.advanced(),
                                choices,
                                owner,
                                ownerValue));
                if (kind == Field.Kind.CHOICE && !type.isEnum()) {
                    alternatives(type)
                            .forEach((key, alternative) ->
                                    collect(alternative, command, name(component), key, fields));
                }
            }
        }
    }
}
