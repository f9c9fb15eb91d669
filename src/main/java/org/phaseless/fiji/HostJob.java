package org.phaseless.fiji;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.macro.Interpreter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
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
    /** The value of the option 'boxes' that stands for the ROI Manager. */
    static final String ROIS = "roi-manager";

    private static final String INPUT = "input";
    private static final String TITLE = "title";

    private final String command;
    private final List<Field> fields;
    private @Nullable Preview preview;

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

    /** Runs the job as a person has asked for it, with a preview. */
    void watch(Map<String, String> given) {
        try (Preview window = new Preview()) {
            preview = window;
            run(given);
        }
    }

    /** Runs the job to its end, shows what it gave, and returns the worst verdict, if any. */
    String run(Map<String, String> given) {
        Map<String, String> options = new LinkedHashMap<>(given);
        Map<String, List<ImagePlus>> windows = new HashMap<>();
        options.forEach((name, value) ->
                windows.put(
                        name,
                        Field.named(fields, name).kind() == Field.Kind.ARRAY
                                ? HostArrays.windows(name, value)
                                : List.of()));
        windows.values().removeIf(List::isEmpty);
        ImagePlus active = WindowManager.getCurrentImage();
        Field main = fields.getFirst();
        if (active != null
                && main.kind() == Field.Kind.ARRAY
                && options.putIfAbsent(main.name(), active.getTitle()) == null) {
            windows.put(main.name(), List.of(active));
        }
        if (command.equals("reconstruct") && windows.containsKey(INPUT)) {
            useSelection(windows.get(INPUT).getFirst(), options);
        }
        String title =
                Objects.requireNonNullElseGet(
                        options.remove(TITLE),
                        () -> defaultTitle(options, windows.containsKey(INPUT)));
        Presenter.forgetLastJob();
        IJ.resetEscape();
        IJ.showStatus("Phaseless: starting (Esc cancels)");
        try {
            WorkerClient.Reply reply =
                    ROIS.equals(options.get("boxes"))
                            ? sendWithRois(options, windows)
                            : send(options, windows);
            Presenter.show(title, reply);
            return reply.summary().get(Message.PROPERTY + "verdict");
        } finally {
            IJ.showProgress(1);
        }
    }

    private static void useSelection(ImagePlus input, Map<String, String> options) {
        if ("selection".equals(options.get("background-roi"))) {
            options.put(
                    "background-roi",
                    HostArrays.selection(input)
                            .orElseThrow(() ->
                                    new BadInputException(
                                            "The option 'background_roi' is the selection, but '%s'"
                                                    + " has none.",
                                            input.getTitle())));
        } else {
            HostArrays.selection(input).ifPresent(box -> options.putIfAbsent("region", box));
        }
    }

    private WorkerClient.Reply sendWithRois(
            Map<String, String> options, Map<String, List<ImagePlus>> windows) {
        if (!HostArrays.hasRois()) {
            throw new BadInputException("The option 'boxes' is the ROI Manager, which is empty.");
        }
        try {
            Path table = HostArrays.boxes();
            try {
                options.put("boxes", table.toString());
                return send(options, windows);
            } finally {
                Files.delete(table);
            }
        } catch (IOException e) {
            throw new IllegalStateException("The ROIs cannot be saved: " + e.getMessage() + ".", e);
        }
    }

    /** A virtual stack's time points are read, and solved, one at a time. */
    private WorkerClient.Reply send(
            Map<String, String> options, Map<String, List<ImagePlus>> windows) {
        List<ImagePlus> inputs = windows.getOrDefault(INPUT, List.of());
        boolean lazy =
                command.equals("reconstruct")
                        && inputs.size() == 1
                        && inputs.getFirst().getStack().isVirtual()
                        && inputs.getFirst().getNFrames() > 1;
        if (lazy && options.containsKey("output")) {
            throw new BadInputException(
                    "A virtual time series is saved one time point at a time, by Phaseless Batch;"
                            + " or leave out the option 'output'.");
        }
        Map<String, NdArray> arrays = new HashMap<>();
        windows.forEach((name, open) ->
                arrays.put(
                        name,
                        lazy && name.equals(INPUT)
                                ? HyperstackReader.read(open.getFirst(), 0)
                                : HostArrays.read(open)));
        List<WorkerClient.Reply> replies =
                new ArrayList<>(
                        List.of(
                                WorkerClient.SHARED.run(
                                        command, options, arrays, this, preview != null)));
        while (lazy && replies.size() < inputs.getFirst().getNFrames()) {
            arrays.put(INPUT, HyperstackReader.read(inputs.getFirst(), replies.size()));
            replies.add(WorkerClient.SHARED.run(command, options, arrays, this, preview != null));
        }
        return lazy ? WorkerClient.Reply.overTime(replies) : replies.getFirst();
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
            // ImageJ renders a message as HTML if it starts so, and a batch's starts with a file's
            // name.
            IJ.error(
                    "Phaseless",
                    String.valueOf(failure.getMessage())
                            .replaceFirst("^<", " <")
                            .replaceAll("(.{1,90})(?: |$)", "$1\n"));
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
    public void preview(Supplier<NdArray> picture, double residual) {
        if (preview != null) {
            preview.show(picture.get(), residual);
        }
    }

    @Override
    public boolean cancelled() {
        return IJ.escapePressed();
    }
}
