package org.phaseless.worker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.phaseless.api.Runner;
import org.phaseless.option.Schema;
import org.phaseless.protocol.StoredSchema;

/** A step of the build: stores every command's options in the given folder, for the plugin jar. */
public final class SchemaExport {
    private SchemaExport() {}

    public static void main(String[] arguments) throws IOException {
        for (Map.Entry<String, Class<?>> command : Runner.commands().entrySet()) {
            StoredSchema.write(
                    Path.of(arguments[0]), command.getKey(), Schema.of(command.getValue()));
        }
    }
}
