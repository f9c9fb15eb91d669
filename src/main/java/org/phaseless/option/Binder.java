package org.phaseless.option;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.protocol.Field;

/** Builds a command's record from the text of its options, and notes every value that it used. */
public final class Binder {
    /** Supplies the array that an option names. */
    @FunctionalInterface
    public interface ArraySource {
        NdArray read(String option, String text);
    }

    /**
     * A command with its options.
     *
     * @param settings each setting that was used, defaults included, as a string, number or boolean
     */
    public record Bound<T>(T command, Map<String, Object> settings) {}

    private final String command;
    private final Map<String, String> given;
    private final ArraySource arrays;
    private final Map<String, Object> settings = new LinkedHashMap<>();

    private Binder(String command, Map<String, String> given, ArraySource arrays) {
        this.command = command;
        this.given = given;
        this.arrays = arrays;
    }

    public static <T> Bound<T> bind(Class<T> type, Map<String, String> given, ArraySource arrays) {
        checkNames(Schema.of(type), given);
        Binder binder = new Binder(Schema.key(type), given, arrays);
        return new Bound<>(type.cast(binder.build(type)), binder.settings);
    }

    /** The value of a choice: as given, or its default. */
    public static String chosen(List<Field> fields, Map<String, String> given, String name) {
        return given.getOrDefault(name, Field.named(fields, name).initial())
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    /**
     * Refuses unknown options, and those of another instrument or method, before any file is read.
     */
    private static void checkNames(List<Field> fields, Map<String, String> given) {
        for (String name : given.keySet()) {
            Field field = Field.named(fields, name);
            if (fields.stream()
                    .noneMatch(other ->
                            other.name().equals(name)
                                    && other.applies(owner -> chosen(fields, given, owner)))) {
                String choice = chosen(fields, given, field.owner());
                if (Field.named(fields, field.owner()).choices().contains(choice)) {
                    throw new BadInputException(
                            "The option '%s' belongs to the %s '%s', not to '%s'.",
                            name, field.owner(), field.ownerValue(), choice);
                }
            }
        }
    }

    private Object build(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            Option option = components[i].getAnnotation(Option.class);
            values[i] =
                    option == null ? build(components[i].getType()) : value(components[i], option);
        }
        try {
            Constructor<?> constructor =
                    type.getDeclaredConstructor(
                            Arrays.stream(components)
                                    .map(RecordComponent::getType)
                                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e instanceof InvocationTargetException
                            && e.getCause() instanceof BadInputException bad
                    ? bad
                    : new IllegalStateException(e);
        }
    }

    private @Nullable Object value(RecordComponent component, Option option) {
        String name = Schema.name(component);
        Class<?> type = component.getType();
        String typed = Schema.belongsTo(option, command) ? given.getOrDefault(name, "") : "";
        String text = typed.isBlank() ? option.initial() : typed;
        if (text.isEmpty()) {
            if (option.required()) {
                List<String> choices = Schema.choices(type);
                throw new BadInputException(
                        "The option '%s' is needed%s.",
                        name, choices.isEmpty() ? "" : ": one of " + String.join(", ", choices));
            }
            return null;
        }
        Field.Kind kind = Schema.kind(type);
        Object plain =
                switch (kind) {
                    case FLAG -> Values.flag(name, text.strip());
                    case INTEGER ->
                            Values.integer(
                                    name,
                                    text.strip(),
                                    option,
                                    type == long.class ? Long.MAX_VALUE : Integer.MAX_VALUE);
                    case NUMBER -> Values.number(name, text.strip(), option).doubleValue();
                    case CHOICE -> Values.choice(name, text.strip(), Schema.choices(type));
                    case TEXT, FILE, ARRAY -> text;
                };
        if (option.setting() && Schema.belongsTo(option, command)) {
            settings.put(name, plain);
        }
        return switch (kind) {
            case FLAG, NUMBER -> plain;
            case INTEGER -> type == long.class ? plain : (Object) ((Long) plain).intValue();
            case CHOICE ->
                    type.isEnum()
                            ? type.getEnumConstants()[Schema.choices(type).indexOf(plain)]
                            : build(Objects.requireNonNull(Schema.alternatives(type).get(plain)));
            case FILE -> Values.path(name, text);
            case ARRAY ->
                    type == ImageSet.class
                            ? new ImageSet(text, () -> arrays.read(name, text))
                            : arrays.read(name, text);
            case TEXT ->
                    type == Size.class
                            ? Size.parse(name, text.strip())
                            : type == Length.class
                                    ? Length.parse(name, text.strip())
                                    : type == StartChoice.class
                                            ? StartChoice.parse(name, text, arrays)
                                            : type == Region.class
                                                    ? Region.parse(name, text.strip())
                                                    : type == Distances.class
                                                            ? Distances.parse(
                                                                    name, text.strip(), arrays)
                                                            : text;
        };
    }
}
