package org.phaseless.protocol;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.phaseless.BadInputException;

/** The commands' options as the build stores them in the plugin jar, one message for each. */
public final class StoredSchema {
    private static final String EXTENSION = ".schema";

    private StoredSchema() {}

    public static void write(Path folder, String command, List<Field> fields) throws IOException {
        try (OutputStream out = Files.newOutputStream(folder.resolve(command + EXTENSION))) {
            for (Field field : fields) {
                new Message(
                                Message.Type.FIELD,
                                new TreeMap<>(
                                        Map.of(
                                                "name",
                                                field.name(),
                                                "kind",
                                                field.kind().name(),
                                                "help",
                                                field.help(),
                                                "initial",
                                                field.initial(),
                                                "required",
                                                String.valueOf(field.required()),
                                                "advanced",
                                                String.valueOf(field.advanced()),
                                                "choices",
                                                String.join("\n", field.choices()),
                                                "owner",
                                                field.owner(),
                                                "ownerValue",
                                                field.ownerValue())))
                        .write(out);
            }
        }
    }

    public static List<Field> read(String command) {
        try (InputStream resource =
                command.matches("\\w+")
                        ? StoredSchema.class.getResourceAsStream(command + EXTENSION)
                        : null) {
            if (resource == null) {
                throw new BadInputException("There is no command '%s'.", command);
            }
            List<Field> fields = new ArrayList<>();
            for (InputStream in = new ByteArrayInputStream(resource.readAllBytes());
                    in.available() > 0; ) {
                Message field = Message.read(in);
                fields.add(
                        new Field(
                                field.get("name"),
                                Field.Kind.valueOf(field.get("kind")),
                                field.get("help"),
                                field.get("initial"),
                                Boolean.parseBoolean(field.get("required")),
                                Boolean.parseBoolean(field.get("advanced")),
                                field.get("choices").lines().toList(),
                                field.get("owner"),
                                field.get("ownerValue")));
            }
            return fields;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
