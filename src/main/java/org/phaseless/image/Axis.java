package org.phaseless.image;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One axis of an array.
 *
 * @param name one of the constants here, or empty where nothing is known
 * @param step the distance from one element to the next
 * @param unit of the step; empty if the axis is not calibrated
 */
public record Axis(String name, int size, double step, String unit) {
    public static final String X = "x";
    public static final String Y = "y";
    public static final String Z = "z";
    public static final String TIME = "time";
    public static final String CHANNEL = "channel";

    /** Red, green and blue: always an array's last axis. */
    public static final String COLOUR = "colour";

    public Axis(String name, int size) {
        this(name, size, 1, "");
    }

    /** Uncalibrated axes for a picture's shape: [x], [y, x] or [y, x, colour]. */
    public static List<Axis> ofPicture(int... shape) {
        List<String> names =
                shape.length == 1
                        ? List.of(X)
                        : List.of(Y, X, shape[shape.length - 1] == 3 ? COLOUR : "");
        return IntStream.range(0, shape.length)
                .mapToObj(i -> new Axis(shape.length > 3 ? "" : names.get(i), shape[i]))
                .toList();
    }

    public static int[] shape(List<Axis> axes) {
        return axes.stream().mapToInt(Axis::size).toArray();
    }

    public boolean isCalibrated() {
        return !unit.isEmpty();
    }

    public Axis calibrated(double newStep, String newUnit) {
        return new Axis(name, size, newStep, newUnit);
    }

    /** The axis on the other side of a Fourier transform: um becomes 1/um, and 1/um becomes um. */
    public Axis reciprocal() {
        return isCalibrated()
                ? calibrated(1 / (size * step), isReciprocal() ? unit.substring(2) : "1/" + unit)
                : this;
    }

    public boolean isReciprocal() {
        return unit.startsWith("1/");
    }

    public Axis sized(int newSize) {
        return new Axis(name, newSize, step, unit);
    }
}
