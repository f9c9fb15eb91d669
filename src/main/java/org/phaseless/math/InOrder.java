package org.phaseless.math;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * A loop whose steps run on any thread, each with that thread's scratch, and then add their part to
 * a sum in the order of their indices. The sum is thus the same for any number of threads, and
 * needs no copy for each.
 *
 * @param <S> the scratch
 */
public final class InOrder<S> {
    private static final int SPINS = 2000;

    private final Supplier<S> factory;
    private final Queue<S> idle = new ConcurrentLinkedQueue<>();

    public InOrder(Supplier<S> factory) {
        this.factory = factory;
    }

    /** Calls the work and then the commit for each index below count. */
    public void run(int count, ObjIntConsumer<S> work, ObjIntConsumer<S> commit) {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger committed = new AtomicInteger();
        Runnable loop =
                () -> {
                    S scratch = Objects.requireNonNullElseGet(idle.poll(), factory);
                    try {
                        for (int i = next.getAndIncrement();
                                i < count;
                                i = next.getAndIncrement()) {
                            work.accept(scratch, i);
                            awaitTurn(committed, i);
                            commit.accept(scratch, i);
                            committed.incrementAndGet();
                        }
                    } catch (RuntimeException | Error e) {
                        next.set(count);
                        committed.set(count);
                        throw e;
                    }
                    idle.add(scratch);
                };
        if (count == 1) {
            loop.run();
        } else {
            // A step that waited for helpers could be handed a later step, and wait for itself.
            Parallel.forEach(Math.min(count, Parallel.threads()), _ -> Parallel.alone(loop));
        }
    }

    /** Calls work that has nothing to commit, so need not wait. */
    public void run(int count, ObjIntConsumer<S> work) {
        Parallel.forEach(
                count,
                i -> {
                    S scratch = Objects.requireNonNullElseGet(idle.poll(), factory);
                    Parallel.alone(() -> work.accept(scratch, i));
                    idle.add(scratch);
                });
    }

    private static void awaitTurn(AtomicInteger committed, int index) {
        for (long spin = 0; committed.get() < index; spin++) {
            if (spin < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(20_000);
            }
        }
    }
}
