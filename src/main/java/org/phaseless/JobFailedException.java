package org.phaseless;

import java.io.Serial;

/** A job that could not be finished, though its options were right. The message says so in full. */
public final class JobFailedException extends RuntimeException {
    @Serial private static final long serialVersionUID = 1;

    public JobFailedException(String message) {
        super(message);
    }
}
