package org.phaseless;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The memory that Java may use. */
public final class Memory {
    /** An estimate may fall short by this factor, and a heap needs slack. */
    private static final double MARGIN = 1.5;

    private static final int MEGABYTES =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() >> 20);
    private static final Semaphore FREE = new Semaphore(MEGABYTES, true);

    /** The garbage that is worth a collection, beyond a sixteenth of what is alive. */
    private static final long LITTER = 48L << 20;

    private static long alive;

    /** No collection starts before this, so that they take at most a tenth of the time. */
    private static long rested = System.nanoTime();

    private Memory() {}

    private static double megabytes(double values) {
        return 4 * values / (1 << 20);
    }

    /**
     * Refuses, before it starts, work that needs so many float32 values at once and cannot have
     * them.
     */
    public static void require(String work, double values) {
        if (megabytes(values) > MEGABYTES) {
            throw new BadInputException(
                    "%s needs at least %,.0f MB, but %s", work, megabytes(values), limit());
        }
    }

    /**
     * How many pieces of work, of so many values each, fit comfortably beside those that they
     * share. At least one.
     */
    public static int room(double shared, double each) {
        return (int) Math.max(1, (MEGABYTES / MARGIN - megabytes(shared)) / megabytes(each));
    }

    /** Runs work once the other jobs of this process have left room for so many values. */
    public static <T> T inTurn(double values, Monitor monitor, Supplier<T> work) {
        int claim = (int) Math.min(MEGABYTES, MARGIN * megabytes(values));
        try {
            while (!FREE.tryAcquire(claim, 100, TimeUnit.MILLISECONDS)) {
                monitor.checkCancelled();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        try {
            return work.get();
        } finally {
            FREE.release(claim);
        }
    }

    /**
     * Collects garbage if there is much. Left alone, the launchers' collector grows the heap to its
     * limit before it frees any large array. It is for processes that are Phaseless's own.
     */
    public static synchronized void tidy() {
        long now = System.nanoTime();
        if (now - rested >= 0 && used() > alive + alive / 16 + LITTER) {
            System.gc();
            alive = used();
            rested = now + 10 * (System.nanoTime() - now);
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** The end of a sentence on the limit, and on how to raise it. */
    public static String limit() {
        return "Java may use only "
                + MEGABYTES
                + " MB; raise that with -Xmx in PHASELESS_JAVA_OPTIONS.";
    }
}
