package org.phaseless;

/** Watches a job and can stop it. Both methods may be called from any thread. */
@FunctionalInterface
public interface Monitor {
    Monitor NONE = (fraction, stage) -> {};

    /** Tells how much of the job is done, from 0 to 1, and what it is doing. */
    void progress(double fraction, String stage);

    /** Once this is true, the job ends with a {@link CancellationException} and writes nothing. */
    default boolean cancelled() {
        return false;
    }
}
