package org.phaseless.fiji;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Folders;
import org.phaseless.Monitor;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.protocol.ArrayFile;
import org.phaseless.protocol.Message;

/** Runs jobs, one at a time, in a worker that starts on first use and stays warm. */
final class WorkerClient {
    static final WorkerClient SHARED = new WorkerClient();

    private static final long POLL_MILLISECONDS = 25;

    /** A worker that has not stopped this long after being told to is killed. */
    private static final long PATIENCE_NANOS = 400_000_000;

    /**
     * What a job gave.
     *
     * @param images by name, the main one first; none if they were saved
     * @param rows one for each reconstructed image
     * @param summary the DONE message, with notes, properties and the report
     */
    record Reply(Map<String, NdArray> images, List<Map<String, String>> rows, Message summary) {
        /** The replies for the time points of a series as one, with the summary of the worst. */
        static Reply overTime(List<Reply> replies) {
            Map<String, NdArray> images = new LinkedHashMap<>(replies.getFirst().images);
            images.entrySet()
                    .removeIf(image ->
                            Plots.isPlot(image.getValue())
                                    || !replies.stream()
                                            .allMatch(reply ->
                                                    reply.images.containsKey(image.getKey())));
            images.replaceAll((name, old) ->
                    stacked(
                            replies.stream()
                                    .map(reply -> Objects.requireNonNull(reply.images.get(name)))
                                    .toList()));
            return new Reply(
                    images,
                    replies.stream().flatMap(reply -> reply.rows.stream()).toList(),
                    Collections.max(
                                    replies,
                                    Comparator.comparingInt(reply ->
                                            List.of("good", "doubtful", "failed")
                                                    .indexOf(
                                                            reply.summary.get(
                                                                    Message.PROPERTY + "verdict"))))
                            .summary);
        }

        private static NdArray stacked(List<NdArray> parts) {
            NdArray first = parts.getFirst();
            Map<String, NdArray> companions = new HashMap<>(first.details().companions());
            companions.replaceAll((name, old) ->
                    stacked(
                            parts.stream()
                                    .map(part ->
                                            Objects.requireNonNull(
                                                    part.details().companions().get(name)))
                                    .toList()));
            return NdArray.stack(
                            Stream.concat(
                                            Stream.of(new Axis(Axis.TIME, parts.size())),
                                            first.axes().stream())
                                    .toList(),
                            parts.stream().map(part -> part.vector(0, part.real().length)).toList())
                    .with(new Details(0, first.details().unit(), companions));
        }
    }

    private @Nullable WorkerProcess worker;

    synchronized Reply run(
            String command,
            Map<String, String> options,
            Map<String, NdArray> arrays,
            Monitor monitor,
            boolean previews) {
        try {
            if (worker == null || !worker.isAlive()) {
                worker = WorkerProcess.start();
            }
            Path folder = Files.createTempDirectory("phaseless");
            try {
                Map<String, String> values =
                        new LinkedHashMap<>(
                                Map.of(
                                        "command",
                                        command,
                                        "folder",
                                        folder.toString(),
                                        "preview",
                                        previews ? "true" : ""));
                options.forEach((name, value) -> values.put(Message.OPTION + name, value));
                ArrayFile.writeAll(arrays, folder, values);
                worker.send(new Message(Message.Type.RUN, values));
                return await(worker, monitor);
            } finally {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Phaseless cannot run its worker: " + e.getMessage() + ".", e);
        }
    }

    private static Reply await(WorkerProcess worker, Monitor monitor) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        try {
            while (!monitor.cancelled()) {
                Message message = worker.poll(POLL_MILLISECONDS);
                switch (message) {
                    case null -> {}
                    case Message m when m.type() == Message.Type.PROGRESS ->
                            monitor.progress(Double.parseDouble(m.get("fraction")), m.get("stage"));
                    case Message m when m.type() == Message.Type.PREVIEW ->
                            ArrayFile.readAll(m)
                                    .values()
                                    .forEach(picture ->
                                            monitor.preview(
                                                    () -> picture,
                                                    Double.parseDouble(m.get("residual"))));
                    case Message m when m.type() == Message.Type.ROW -> rows.add(m.values());
                    case Message m when m.type() == Message.Type.DONE -> {
                        return new Reply(ArrayFile.readAll(m), rows, m);
                    }
                    case Message m when m.type() == Message.Type.REFUSED ->
                            throw new BadInputException("%s", m.get("text"));
                    default -> throw new IllegalStateException(message.get("text"));
                }
            }
            stop(worker);
        } catch (InterruptedException e) {
            worker.kill();
            Thread.currentThread().interrupt();
        }
        throw new CancellationException();
    }

    /** Waits for the job's last message, so that the next job does not take it for its own. */
    private static void stop(WorkerProcess worker) throws InterruptedException {
        worker.send(new Message(Message.Type.CANCEL, Map.of()));
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE_NANOS; ) {
            Message message = worker.poll(POLL_MILLISECONDS);
            if (message != null
                    && message.type() != Message.Type.PROGRESS
                    && message.type() != Message.Type.PREVIEW
                    && message.type() != Message.Type.ROW) {
                return;
            }
        }
        worker.kill();
    }
}
