package org.phaseless.api;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.phaseless.BadInputException;
import org.phaseless.JobFailedException;
import org.phaseless.Memory;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.option.Binder;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;

/** Runs a command from the text of its options. Every front end comes through here. */
public final class Runner {
    private Runner() {}

    /** The commands, by key. */
    public static Map<String, Class<?>> commands() {
        return Schema.alternatives(Command.class);
    }

    public static Class<? extends Command> command(String key) {
        Class<?> type = commands().get(key);
        if (type == null) {
            throw new BadInputException("There is no command '%s'.", key);
        }
        return type.asSubclass(Command.class);
    }

    /**
     * Runs a command, and writes its files if the options name any.
     *
     * @param arrays for the array options that are given in memory; their text is then only a label
     */
    public static Outcome run(
            String key, Map<String, String> options, Map<String, NdArray> arrays, Monitor monitor) {
        Class<? extends Command> type = command(key);
        List<Field> fields = Schema.of(type);
        for (String name : arrays.keySet()) {
            if (Field.named(fields, name).kind() != Field.Kind.ARRAY) {
                throw new BadInputException("The option '%s' does not take an image.", name);
            }
        }
        Binder.Bound<? extends Command> bound =
                Binder.bind(
                        type,
                        type == Batch.class ? options : Settings.merge(fields, options),
                        (option, text) ->
                                Objects.requireNonNullElseGet(
                                        arrays.get(option), () -> ArrayFiles.read(text)));
        Command command = bound.command();
        Execution execution = command.execution();
        OutputFiles files = new OutputFiles(execution.overwrite());
        command.reserve(files);
        Map<String, Object> settings = Settings.toKeep(fields, bound.settings(), arrays.keySet());
        settings.put("threads", execution.threadCount());
        Outcome outcome =
                Parallel.withThreads(
                        execution.threadCount(), () -> command.run(settings, monitor, files));
        monitor.checkCancelled();
        files.write();
        return outcome;
    }

    /** One sentence for a failure. */
    public static String describe(Throwable failure) {
        return switch (failure) {
            case OutOfMemoryError _ -> "The job has run out of memory, as " + Memory.limit();
            case LinkageError _ ->
                    "A library cannot be loaded on this machine ("
                            + failure
                            + "); the engine 'java' needs no native code.";
            case UncheckedIOException _, JobFailedException _, BadInputException _ ->
                    String.valueOf(failure.getMessage());
            default -> "Phaseless failed: " + failure;
        };
    }
}
