package org.phaseless.worker;

import ij.ImagePlus;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Folders;
import org.phaseless.Memory;
import org.phaseless.Monitor;
import org.phaseless.api.Assessment;
import org.phaseless.api.Outcome;
import org.phaseless.api.Report;
import org.phaseless.api.Runner;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.protocol.ArrayFile;
import org.phaseless.protocol.Message;

/** One job on its own thread, which answers with messages. */
final class WorkerJob implements Monitor {
    private static final long PROGRESS_EVERY_NANOS = 50_000_000;

    private static final long PREVIEW_EVERY_NANOS = 500_000_000;

    private final Message request;
    private final AtomicLong lastPreview = new AtomicLong(System.nanoTime());
    private final OutputStream toParent;
    private final Path folder;
    private final AtomicLong lastProgress = new AtomicLong(System.nanoTime());
    private @Nullable Thread thread;
    private volatile boolean cancelled;

    WorkerJob(Message request, OutputStream toParent) {
        this.request = request;
        this.toParent = toParent;
        folder = Path.of(request.get("folder"));
    }

    void start() {
        thread =
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> {
                            send(answer());
                            Memory.tidy();
                        });
    }

    void cancel() {
        cancelled = true;
    }

    /** Stops the job and removes its files, as the parent no longer can. */
    void abandon(Duration grace) throws IOException, InterruptedException {
        cancel();
        if (thread != null) {
            thread.join(grace);
        }
        Folders.delete(folder);
    }

    @Override
    public boolean cancelled() {
        Memory.tidy();
        return cancelled;
    }

    @Override
    public void progress(double fraction, String stage) {
        long last = lastProgress.get();
        long now = System.nanoTime();
        if (now - last > PROGRESS_EVERY_NANOS && lastProgress.compareAndSet(last, now)) {
            send(
                    new Message(
                            Message.Type.PROGRESS,
                            Map.of("fraction", String.valueOf(fraction), "stage", stage)));
        }
    }

    @Override
    public void preview(Supplier<NdArray> picture, double residual) {
        long last = lastPreview.get();
        if (!request.get("preview").isEmpty()
                && System.nanoTime() - last > PREVIEW_EVERY_NANOS
                && lastPreview.compareAndSet(last, System.nanoTime())) {
            Map<String, String> values =
                    new LinkedHashMap<>(Map.of("residual", String.valueOf(residual)));
            try {
                ArrayFile.writeAll(
                        Map.of(
                                "estimate",
                                HyperstackReader.read(
                                        new ImagePlus(
                                                "", Hyperstacks.thumbnail(picture.get(), 300)))),
                        folder,
                        values);
                send(new Message(Message.Type.PREVIEW, values));
            } catch (IOException _) {
                // The result matters, and its own writing will say if the disk is full.
            }
            lastPreview.set(System.nanoTime());
        }
    }

    private Message answer() {
        try {
            return finish(
                    Runner.run(
                            request.get("command"),
                            request.under(Message.OPTION),
                            ArrayFile.readAll(request),
                            this));
        } catch (CancellationException _) {
            return new Message(Message.Type.CANCELLED, Map.of());
        } catch (BadInputException e) {
            return new Message(
                    Message.Type.REFUSED, Map.of("text", String.valueOf(e.getMessage())));
        } catch (IOException | RuntimeException | Error e) {
            return new Message(Message.Type.FAILED, Map.of("text", Runner.describe(e)));
        }
    }

    private Message finish(Outcome outcome) throws IOException {
        Map<String, String> values =
                new LinkedHashMap<>(Map.of("notes", String.join("\n", outcome.notes())));
        if (request.get(Message.OPTION + "output").isBlank()) {
            ArrayFile.writeAll(outcome.images(), folder, values);
        }
        Report report = outcome.report();
        if (report != null) {
            report.images().forEach(image -> send(new Message(Message.Type.ROW, row(image))));
            row(report.worst())
                    .forEach((column, value) -> values.put(Message.PROPERTY + column, value));
            values.put(Message.PROPERTY + "device", report.device());
            values.put("report", report.toJson());
        }
        return new Message(Message.Type.DONE, values);
    }

    private static Map<String, String> row(Assessment image) {
        Map<String, String> row = new LinkedHashMap<>();
        row.put("verdict", image.verdict().toString());
        row.put("residual", String.valueOf(image.residual()));
        row.put(
                "heldOutResidual",
                String.valueOf(Objects.requireNonNullElse(image.heldOutResidual(), Double.NaN)));
        row.put("masked", String.valueOf(image.masked()));
        row.put("reason", image.reason());
        return row;
    }

    private void send(Message message) {
        try {
            message.write(toParent);
        } catch (IOException _) {
            cancel(); // The parent has gone.
        }
    }
}
