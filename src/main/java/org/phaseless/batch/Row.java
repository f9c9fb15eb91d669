package org.phaseless.batch;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What became of one input.
 *
 * @param verdict good, doubtful or failed; or error, if there is no result
 * @param thumbnail a PNG in Base64; empty if there is none
 */
public record Row(
        String name,
        String verdict,
        @Nullable Double residual,
        @Nullable Double heldOutResidual,
        String reason,
        String thumbnail)
        implements Serializable {
    private static final String ERROR = "error";

    public static Row ofError(Item item, String message) {
        return new Row(item.name(), ERROR, null, null, message, "");
    }

    public boolean isError() {
        return verdict.equals(ERROR);
    }
}
