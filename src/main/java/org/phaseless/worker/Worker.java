package org.phaseless.worker;

import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.phaseless.protocol.Message;

/** Takes jobs from standard input, one at a time, and ends when that closes: with its parent. */
public final class Worker {
    /** How long a job gets to stop and tidy up once the parent has gone. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private Worker() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        OutputStream toParent = new FileOutputStream(FileDescriptor.out);
        // Libraries print, and that must not get among the messages.
        System.setOut(System.err);
        WorkerJob job = null;
        try {
            while (true) {
                Message message = Message.read(System.in);
                if (message.type() == Message.Type.RUN) {
                    job = new WorkerJob(message, toParent);
                    job.start();
                } else if (job != null) {
                    job.cancel();
                }
            }
        } catch (EOFException _) {
            if (job != null) {
                job.abandon(GRACE);
            }
        }
        System.exit(0);
    }
}
