package org.phaseless.fiji;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.phaseless.protocol.Message;

/** A running worker: its messages as a queue, and its last words in case it dies. */
final class WorkerProcess {
    private static final int LAST_LINES = 3;

    private final Process process;
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final Deque<String> lastLines = new ConcurrentLinkedDeque<>();

    private WorkerProcess(Process process) {
        this.process = process;
    }

    static WorkerProcess start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Installation.workerCommand());
        builder.environment().putIfAbsent("TF_CPP_MIN_LOG_LEVEL", "2");
        builder.environment().putIfAbsent("TF_ENABLE_ONEDNN_OPTS", "1");
        builder.environment().putIfAbsent("NVIDIA_TF32_OVERRIDE", "0");
        WorkerProcess worker = new WorkerProcess(builder.start());
        Thread errors =
                Thread.ofPlatform().daemon().name("Phaseless errors").start(worker::readErrors);
        Thread.ofPlatform()
                .daemon()
                .name("Phaseless messages")
                .start(() -> worker.readMessages(errors));
        return worker;
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void send(Message message) {
        try {
            message.write(process.getOutputStream());
        } catch (IOException e) {
            kill(); // The reader then reports why it died.
        }
    }

    /** The next message, or null if none came in time. A worker that died sends FAILED. */
    @Nullable Message poll(long milliseconds) throws InterruptedException {
        return messages.poll(milliseconds, TimeUnit.MILLISECONDS);
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    private void readErrors() {
        try (BufferedReader errors = process.errorReader()) {
            for (String line = errors.readLine(); line != null; line = errors.readLine()) {
                if (!line.isBlank() && !line.startsWith("WARNING:") && !line.startsWith("\tat ")) {
                    lastLines.add(line.strip());
                }
                if (lastLines.size() > LAST_LINES) {
                    lastLines.remove();
                }
            }
        } catch (IOException e) {
            lastLines.add(e.toString());
        }
    }

    private void readMessages(Thread errors) {
        try {
            while (true) {
                messages.add(Message.read(process.getInputStream()));
            }
        } catch (IOException e) {
            messages.add(new Message(Message.Type.FAILED, Map.of("text", obituary(errors))));
        }
    }

    private String obituary(Thread errors) {
        try {
            errors.join(1000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        kill();
        // A process that a signal ended has 128 plus its number: SIGILL, SIGABRT, SIGKILL, SIGSEGV.
        String cause =
                switch (process.exitValue()) {
                    case 132, 134, 139 ->
                            "crashed in native code, as TensorFlow does on some older processors"
                                    + " (the engine 'java' needs none)";
                    case 137 -> "was killed, perhaps for lack of memory";
                    default -> "stopped with status " + process.exitValue();
                };
        return "The Phaseless worker "
                + cause
                + "; the next job starts a new one. "
                + String.join(" ", lastLines);
    }
}
