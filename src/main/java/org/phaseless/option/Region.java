package org.phaseless.option;

import java.util.Arrays;
import org.phaseless.BadInputException;

/** A rectangle of pixels, typed as x,y,width,height. */
public record Region(int x, int y, int width, int height) {
    static Region parse(String option, String text) {
        if (!text.matches("(\\d{1,8}\\s*,\\s*){2}[1-9]\\d{0,7}\\s*,\\s*[1-9]\\d{0,7}")) {
            throw new BadInputException(
                    "The option '%s' must be a rectangle in pixels, x,y,width,height, such as"
                            + " 0,0,40,30, not '%s'.",
                    option, text);
        }
        int[] parts =
                Arrays.stream(text.split(",", -1))
                        .map(String::strip)
                        .mapToInt(Integer::parseInt)
                        .toArray();
        return new Region(parts[0], parts[1], parts[2], parts[3]);
    }

    public boolean contains(int row, int column) {
        return row >= y && row < y + height && column >= x && column < x + width;
    }

    public void checkInside(String option, int rows, int columns) {
        if (y + height > rows || x + width > columns) {
            throw new BadInputException(
                    "The option '%s' reaches outside the image, which is %d wide and %d high.",
                    option, columns, rows);
        }
    }

    public Region times(int factor) {
        return new Region(factor * x, factor * y, factor * width, factor * height);
    }
}
