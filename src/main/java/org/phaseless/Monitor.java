package org.phaseless;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.phaseless.image.NdArray;

/** Watches a job and can stop it. Its methods may be called from any thread. */
@FunctionalInterface
public interface Monitor {
    Monitor NONE = (fraction, stage) -> {};

    /** Tells how much of the job is done, from 0 to 1, and what it is doing. */
    void progress(double fraction, String stage);

    /**
     * Offers a picture of the work so far, which is drawn only if it is asked for during the call.
     * The residual may be NaN.
     */
    default void preview(Supplier<NdArray> picture, double residual) {}

    /** Once this is true, the job ends with a {@link CancellationException} and writes nothing. */
    default boolean cancelled() {
        return false;
    }

    default void checkCancelled() {
        if (cancelled()) {
            throw new CancellationException();
        }
    }

    /** A share of a job that starts at some fraction of it. */
    record Part(Monitor whole, double from, double share, boolean previews) implements Monitor {
        @Override
        public void progress(double fraction, String stage) {
            whole.progress(from + share * fraction, stage);
        }

        @Override
        public void preview(Supplier<NdArray> picture, double residual) {
            if (previews) {
                whole.preview(picture, residual);
            }
        }

        @Override
        public boolean cancelled() {
            return whole.cancelled();
        }
    }
}
