package org.phaseless.worker;

import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.api.Reconstruct;
import org.phaseless.api.Runner;
import org.phaseless.api.Simulate;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;
import org.phaseless.protocol.StoredSchema;

/**
 * A step of the build. For the plugin jar, it stores every command's options and writes the source
 * of the SciJava commands, whose parameters have to be fields.
 */
public final class SchemaExport {
    private static final String OUTPUT =
            """
                @Parameter(type = ItemIO.OUTPUT, required = false)
                %s;
            """;

    private SchemaExport() {}

    /** The arguments are the folder for the schema, and that for the sources. */
    public static void main(String[] arguments) throws IOException {
        for (Map.Entry<String, Class<?>> command : Runner.commands().entrySet()) {
            StoredSchema.write(
                    Path.of(arguments[0]), command.getKey(), Schema.of(command.getValue()));
        }
        Path sources = Files.createDirectories(Path.of(arguments[1]));
        writeCommand(
                sources,
                Reconstruct.class,
                "CalibratedImage<?> result",
                "CalibratedImage<?> misfitImage",
                "CalibratedImage<?> refocused",
                "CalibratedImage<?> uncertaintyImage",
                "String verdict",
                "String reason",
                "String json");
        writeCommand(
                sources,
                Simulate.class,
                "CalibratedImage<?> measurements",
                "CalibratedImage<?> matrixImage",
                "CalibratedImage<?> masksImage",
                "CalibratedImage<?> positionsImage",
                "CalibratedImage<?> probeImage");
    }

    private static void writeCommand(Path folder, Class<?> command, String... outputs)
            throws IOException {
        Map<String, String> inputs = new LinkedHashMap<>();
        // Scalars are text, as SciJava would fill a number that was left out with zero.
        for (Field field : Schema.of(command)) {
            inputs.putIfAbsent(
                    field.name(),
                    """
                        @Parameter(required = false, persist = false, autoFill = false, description = %s)
                        %s %s;
                    """
                            .formatted(
                                    new JsonPrimitive(field.help()),
                                    field.kind() == Field.Kind.ARRAY ? "Object" : "String",
                                    field.key()));
        }
        String fields =
                String.join("", inputs.values())
                        + Stream.concat(Stream.of(outputs), Stream.of("Object dataset"))
                                .map(OUTPUT::formatted)
                                .collect(Collectors.joining());
        String name = command.getSimpleName() + "Command";
        Files.writeString(
                folder.resolve(name + ".java"),
                """
                package org.phaseless.fiji;

                import org.phaseless.image.CalibratedImage;
                import org.scijava.ItemIO;
                import org.scijava.command.Command;
                import org.scijava.plugin.Parameter;
                import org.scijava.plugin.Plugin;

                /** Generated from the option schema. The menus come from plugins.config. */
                @Plugin(type = Command.class, name = "phaseless.%2$s", headless = true)
                public final class %1$s extends SciJavaCommand {
                %3$s
                    public %1$s() {
                        super("%2$s");
                    }
                }
                """
                        .formatted(name, Schema.key(command), fields));
    }
}
