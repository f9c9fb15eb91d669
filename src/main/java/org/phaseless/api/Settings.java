package org.phaseless.api;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;
import org.phaseless.Sources;
import org.phaseless.option.Binder;
import org.phaseless.option.Distances;
import org.phaseless.option.StartChoice;
import org.phaseless.option.Values;
import org.phaseless.prior.Priors;
import org.phaseless.protocol.Field;

/** Settings files: one JSON object of options by name, as a report has it under "settings". */
final class Settings {
    private static final String VERSION_KEY = "settings-version";
    private static final int VERSION = 1;
    private static final long LARGEST_BYTES = 64 << 20;

    private Settings() {}

    /** The given options, over those of the settings file that they name, if they name one. */
    static Map<String, String> merge(List<Field> fields, Map<String, String> given) {
        String name = given.getOrDefault("settings", "");
        Map<String, String> merged = new LinkedHashMap<>();
        if (!name.isBlank()) {
            Path file = Values.path("settings", name);
            Map<String, String> stored = read(file);
            stored.forEach((key, value) ->
                    merged.put(
                            key,
                            isPath(Field.named(fields, key), value)
                                    ? Sources.from(
                                            file.toAbsolutePath().resolveSibling("").toFile(),
                                            value)
                                    : value));
            // What was stored for an instrument or method does not carry over to another.
            for (Field field : fields) {
                if (given.containsKey(field.owner())
                        && field.applies(owner -> Binder.chosen(fields, stored, owner))
                        && !field.applies(owner -> Binder.chosen(fields, given, owner))) {
                    merged.remove(field.name());
                }
            }
        }
        merged.putAll(given);
        return merged;
    }

    /** Settings to store: with their version, and with paths that work from any folder. */
    static Map<String, Object> toKeep(
            List<Field> fields, Map<String, Object> used, Set<String> inMemory) {
        Map<String, Object> kept = new LinkedHashMap<>(Map.of(VERSION_KEY, VERSION));
        used.forEach((key, value) ->
                kept.put(
                        key,
                        value instanceof String text
                                        && !inMemory.contains(key)
                                        && isPath(Field.named(fields, key), text)
                                ? Sources.from(new File("").getAbsoluteFile(), text)
                                : value));
        return kept;
    }

    static boolean isPath(Field field, String value) {
        return !value.isBlank()
                && (field.kind() == Field.Kind.ARRAY
                        || field.kind() == Field.Kind.FILE
                        || (field.name().equals("start") && StartChoice.isFile(value))
                        || (field.name().matches("distances|refocus") && Distances.isFile(value))
                        || (field.name().equals("prior") && !Priors.isName(value)));
    }

    private static Map<String, String> read(Path file) {
        if (!Files.isRegularFile(file) || file.toFile().length() > LARGEST_BYTES) {
            throw new BadInputException(
                    "The settings file '%s' does not exist, or is larger than 64 MB.", file);
        }
        JsonObject object;
        try {
            object = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
        } catch (IOException | JsonParseException | IllegalStateException e) {
            String where =
                    Pattern.compile("at line \\d+")
                            .matcher(String.valueOf(e.getMessage()))
                            .results()
                            .map(match -> " (" + match.group() + ")")
                            .findFirst()
                            .orElse("");
            throw new BadInputException(
                    "The settings file '%s' is not a JSON object in UTF-8%s.", file, where);
        }
        Map<String, String> options = new LinkedHashMap<>();
        (object.get("settings") instanceof JsonObject inReport ? inReport : object)
                .asMap()
                .forEach((key, value) -> {
                    if (value.isJsonPrimitive()) {
                        options.put(key, value.getAsString());
                    } else if (!value.isJsonNull()) {
                        throw new BadInputException(
                                "In the settings file '%s', '%s' must be a single value.",
                                file, key);
                    }
                });
        String version = options.remove(VERSION_KEY);
        if (version != null && !version.equals(String.valueOf(VERSION))) {
            throw new BadInputException(
                    "The settings file '%s' has version %s, and this release of Phaseless reads"
                            + " version %d.",
                    file, version, VERSION);
        }
        // A file that is passed around must not be able to ask for files to be replaced.
        if (options.containsKey("overwrite")) {
            throw new BadInputException(
                    "The settings file '%s' has the option 'overwrite', which must be given with"
                            + " each job.",
                    file);
        }
        return options;
    }
}
