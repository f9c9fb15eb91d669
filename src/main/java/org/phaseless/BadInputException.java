package org.phaseless;

import java.io.Serial;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something that the user can correct. The message is one sentence that names the cause. */
public final class BadInputException extends RuntimeException {
    @Serial private static final long serialVersionUID = 1;

    /** The template is a {@link String#format} pattern, and is filled the same in every locale. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is not on Fiji's class path.
    public BadInputException(String template, @Nullable Object... values) {
        super(String.format(Locale.ROOT, template, values));
    }
}
