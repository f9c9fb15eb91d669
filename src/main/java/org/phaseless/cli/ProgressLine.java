package org.phaseless.cli;

import java.io.PrintStream;
import org.phaseless.Memory;
import org.phaseless.Monitor;

/** Shows progress on one line of a terminal. In a log it prints only the stages of long jobs. */
final class ProgressLine implements Monitor, AutoCloseable {
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private final PrintStream stream;
    private final boolean terminal = Boolean.getBoolean("phaseless.terminal");
    private long printed = System.nanoTime();
    private String stage = "";
    private int percent = -1;
    private int width;

    ProgressLine(PrintStream out, PrintStream err) {
        // The launcher filters standard error line by line, and a terminal's line never ends.
        stream = terminal ? out : err;
    }

    @Override
    public synchronized void progress(double fraction, String newStage) {
        boolean sameStage = newStage.equals(stage);
        if (sameStage && (int) (100 * fraction) <= percent) {
            return;
        }
        stage = newStage;
        percent = (int) (100 * fraction);
        String line = percent + "% " + stage;
        if (terminal) {
            show(line);
        } else if (!sameStage && System.nanoTime() - printed > PATIENCE_NANOS) {
            printed = System.nanoTime();
            stream.println(line);
        }
    }

    /** Jobs ask often, which makes this the place to tidy. */
    @Override
    public boolean cancelled() {
        Memory.tidy();
        return false;
    }

    private void show(String line) {
        stream.print("\r" + line + " ".repeat(Math.max(0, width - line.length())) + "\r");
        stream.flush();
        width = line.length();
    }

    @Override
    public void close() {
        clear();
    }

    synchronized void clear() {
        if (width > 0) {
            show("");
        }
    }
}
