package org.phaseless.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a job. Loops nest: an inner loop gets help only from threads that the outer one
 * leaves idle. Outside {@link #withThreads} every loop is sequential.
 */
public final class Parallel {
    static final int STRETCH = 1 << 16;
    private static final long AWAKE_NANOSECONDS = 200_000;

    private static final ThreadLocal<Boolean> ALONE = ThreadLocal.withInitial(() -> false);

    private Parallel() {}

    /** Runs the work with every loop inside it sequential. */
    static void alone(Runnable work) {
        boolean before = ALONE.get();
        ALONE.set(true);
        try {
            work.run();
        } finally {
            ALONE.set(before);
        }
    }

    /** Runs the work on a pool of so many threads, and returns its result. */
    public static <T> T withThreads(int threads, Supplier<T> work) {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        List<T> result = new ArrayList<>();
        try (ForkJoinPool pool = new ForkJoinPool(threads)) {
            // Not joined, as a caller that joins may run the task itself, outside the pool.
            pool.execute(() -> recordFailure(() -> result.add(work.get()), failure));
        }
        rethrow(failure.get());
        return result.getFirst();
    }

    /** How many threads the current job has. */
    public static int threads() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        return pool == null || ALONE.get() ? 1 : pool.getParallelism();
    }

    /** Runs the body for each index below count. The first failure ends the loop, and is thrown. */
    public static void forEach(int count, IntConsumer body) {
        int helpers = Math.min(count, threads()) - 1;
        if (helpers <= 0) {
            for (int i = 0; i < count; i++) {
                body.accept(i);
            }
            return;
        }
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Runnable loop =
                () -> {
                    for (int i = next.getAndIncrement();
                            i < count && failure.get() == null;
                            i = next.getAndIncrement()) {
                        body.accept(i);
                    }
                };
        AtomicInteger working = new AtomicInteger(helpers);
        Runnable help =
                () -> {
                    recordFailure(loop, failure);
                    working.decrementAndGet();
                    spinUntil(() -> ForkJoinTask.getPool().getQueuedTaskCount() > 0);
                };
        List<ForkJoinTask<?>> tasks = new ArrayList<>();
        for (int i = 0; i < helpers; i++) {
            tasks.add(ForkJoinTask.adapt(help).fork());
        }
        recordFailure(loop, failure);
        while (!tasks.isEmpty() && tasks.getLast().tryUnfork()) {
            tasks.removeLast();
            working.decrementAndGet();
        }
        if (!spinUntil(() -> working.get() == 0)) {
            tasks.forEach(ForkJoinTask::quietlyJoin);
        }
        rethrow(failure.get());
    }

    /**
     * Waking a thread takes longer than many loops do, so one that waits stays awake for a moment.
     * Returns whether the wait ended.
     */
    private static boolean spinUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + AWAKE_NANOSECONDS;
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    /** Works on the indices from one up to another. */
    @FunctionalInterface
    public interface Stretch {
        void run(int from, int to);
    }

    /** Covers the indices below length in stretches that are long enough to be worth a thread. */
    public static void forStretches(int length, Stretch body) {
        forEach(
                Math.ceilDiv(length, STRETCH),
                i -> body.run(i * STRETCH, (int) Math.min(length, (i + 1L) * STRETCH)));
    }

    /** Covers the indices below length in so many stretches, or as near to that as can be. */
    public static void forShares(int length, long wanted, Stretch body) {
        int shares = Math.clamp(wanted, 1, Math.max(1, length));
        forEach(
                shares,
                i ->
                        body.run(
                                (int) ((long) length * i / shares),
                                (int) (length * (i + 1L) / shares)));
    }

    /** Gives the part of a sum from one index up to another. */
    @FunctionalInterface
    public interface Term {
        double of(int from, int to);
    }

    /** Adds up such stretches, in their order. */
    public static double sum(int length, Term term) {
        if (length <= STRETCH) {
            return term.of(0, length);
        }
        double[] parts = new double[Math.ceilDiv(length, STRETCH)];
        forStretches(length, (from, to) -> parts[from / STRETCH] = term.of(from, to));
        return Arrays.stream(parts).sum();
    }

    /** Applies a function to each item, and keeps their order. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> function) {
        Map<Integer, R> results = new ConcurrentHashMap<>();
        forEach(items.size(), i -> results.put(i, function.apply(items.get(i))));
        return List.copyOf(new TreeMap<>(results).values());
    }

    private static void recordFailure(Runnable work, AtomicReference<@Nullable Throwable> failure) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    private static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        if (failure instanceof Error error) {
            throw error;
        }
    }
}
