package org.phaseless.fiji;
import java.util.Optional;
import org.phaseless.Sources;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.macro.Interpreter;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.NdArray;
import org.phaseless.protocol.Field;
import org.phaseless.protocol.Message;
import org.phaseless.protocol.StoredSchema;

/**
 * One command as ImageJ runs it: arrays come from windows, progress goes to the bar, Esc cancels.
 */
final class HostJob implements Monitor {
    private static final String INPUT = "input";
    private static final String TITLE = "title";

    private final String command;
    private final List<Field> fields;

    HostJob(String command) {
        this.command = command;
        fields = new ArrayList<>(StoredSchema.read(command));
        fields.add(
                new Field(
                        TITLE,
                        Field.Kind.TEXT,
                        "What the new windows' titles start with; by default the input's title",
                        "",
                        false,
                        true,
                        List.of(),
                        "",
                        ""));
    }

    /** The command's options, and the one that only ImageJ has. */
    List<Field> fields() {
        return fields;
    }

    /** Runs the job to its end, shows what it gave, and returns the worst verdict, if any. */
    String run(Map<String, String> given) {
        Map<String, String> options = new LinkedHashMap<>(given);
        Map<String, NdArray> arrays = new HashMap<>();
        options.forEach((name, value) -> {
            if (Field.named(fields, name).kind() == Field.Kind.ARRAY) { windows(name, value).ifPresent(array -> arrays.put(name, array)); }
        });
        ImagePlus active = WindowManager.getCurrentImage();
        if (active != null
                && !options.containsKey(INPUT)
                && fields.stream().anyMatch(field -> field.name().equals(INPUT))) {
            options.put(INPUT, active.getTitle());
            arrays.put(INPUT, HyperstackReader.read(active));
        }
        String title =
                Objects.requireNonNullElseGet(
                        options.remove(TITLE),
                        () -> defaultTitle(options, arrays.containsKey(INPUT)));
        Presenter.forgetLastJob();
        IJ.resetEscape();
        IJ.showStatus("Phaseless: starting (Esc cancels)");
        try {
            WorkerClient.Reply reply = WorkerClient.SHARED.run(command, options, arrays, this);
            Presenter.show(title, reply);
            return reply.summary().get(Message.PROPERTY + "verdict");
        } finally {
            IJ.showProgress(1);
        }
    }

    /** The array in one window or in several, unless the value names files. */
private static Optional<NdArray> windows(String option, String value) {
    List<Sources.Source> sources = Sources.parse(value, name -> new File(name).exists() || List.of(WindowManager.getImageTitles()).contains(name));
    List<NdArray> open = sources.stream().map(source -> window(option, source.place())).filter(Objects::nonNull).map(HyperstackReader::read).toList();
    if (!open.isEmpty() && open.size() < sources.size()) { throw new BadInputException("The %s must be all windows or all files, not some of each.", option); }
    return open.isEmpty() ? Optional.empty() : Optional.of(NdArray.join(open, sources.stream().map(Object::toString).toList()));
}

private static @Nullable ImagePlus window(String option, String value) {
        int[] ids = Objects.requireNonNullElse(WindowManager.getIDList(), new int[0]);
        List<ImagePlus> windows =
                Arrays.stream(ids)
                        .mapToObj(WindowManager::getImage)
                        .filter(image -> image != null && image.getTitle().equals(value))
                        .toList();
        boolean file = windows.isEmpty() ? new File(value).exists() : new File(value).isFile();
        if (windows.size() + (file ? 1 : 0) > 1) {
            throw new BadInputException(
                    "The %s '%s' is %s; rename the window.",
                    option,
                    value,
                    file ? "both a window's title and a file" : "the title of several windows");
        }
        if (windows.isEmpty() && !file) {
            throw new BadInputException(
                    "The %s '%s' is neither an open window's title nor a file that exists.",
                    option, value);
        }
        return file ? null : windows.getFirst();
    }

    private String defaultTitle(Map<String, String> options, boolean fromWindow) {
        String input = options.get(INPUT);
        if (input == null) {
            return options.getOrDefault(command, fields.getFirst().initial());
        }
        return (fromWindow ? input : new File(input).getName())
                .replaceFirst("(?i)\\.(tiff?|np[yz]|png|jpe?g|mat|h5|cxi)(:.*)?$", "");
    }

    /** Tells the user why a job failed, and stops the macro that asked for it, if one did. */
    static void fail(RuntimeException failure, boolean inMacro) {
        Interpreter macro = Interpreter.getInstance();
        if (failure instanceof CancellationException) {
            IJ.showStatus("Phaseless: cancelled");
        } else if (IJ.getInstance() == null) {
            System.err.println("Phaseless: " + failure.getMessage());
        } else {
            // ImageJ renders a message as HTML only if it starts so, which these never do.
            IJ.error(
                    "Phaseless",
                    String.valueOf(failure.getMessage()).replaceAll("(.{1,90})(?: |$)", "$1\n"));
        }
        if (inMacro && macro != null) {
            macro.abortMacro();
        }
    }

    @Override
    public void progress(double fraction, String stage) {
        IJ.showStatus("Phaseless: " + stage + " (Esc cancels)");
        IJ.showProgress(Math.min(fraction, 0.99));
    }

    @Override
    public boolean cancelled() {
        return IJ.escapePressed();
    }
}
