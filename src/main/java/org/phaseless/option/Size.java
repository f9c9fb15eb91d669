package org.phaseless.option;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;

/** An image's size, typed as WxH. */
public record Size(int width, int height) {
    private static final Pattern FORM =
            Pattern.compile("([1-9]\\d{0,8})\\s*[xX\u00d7]\\s*([1-9]\\d{0,8})");

    static Size parse(String option, String text) {
        Matcher matcher = FORM.matcher(text);
        if (!matcher.matches()) {
            throw new BadInputException(
                    "The option '%s' must be a width and a height, such as 28x28, not '%s'.",
                    option, text);
        }
        return new Size(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)));
    }

    /** In NumPy's order. */
    public int[] shape() {
        return new int[] {height, width};
    }
}
