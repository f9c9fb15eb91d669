package org.phaseless.image;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;

/**
 * A real or complex float32 array in NumPy's order: the last axis varies fastest.
 *
 * @param imaginary null for a real array
 */
public record NdArray(
        List<Axis> axes, float[] real, float @Nullable [] imaginary, Details details) {
    /** The most values in one array, such that both parts of a complex one fit a Java array. */
    public static final int LIMIT = 1_000_000_000;

    /** A permutation copies squares of this side, which stay in cache. */
    private static final int ABREAST = 16;

    public NdArray {
        axes = List.copyOf(axes);
        if (size(Axis.shape(axes)) != real.length
                || (imaginary != null && imaginary.length != real.length)) {
            throw new IllegalArgumentException("The values do not fill " + axes);
        }
    }

    public NdArray(List<Axis> axes, float[] real, float @Nullable [] imaginary) {
        this(axes, real, imaginary, Details.NONE);
    }

    /**
     * One array as it is, or several of one shape along a new axis. The names are for a message.
     */
    public static NdArray join(List<NdArray> parts, List<String> names) {
        NdArray first = parts.getFirst();
        for (int i = 1; i < parts.size(); i++) {
            if (!Arrays.equals(parts.get(i).shape(), first.shape())
                    || parts.get(i).isComplex() != first.isComplex()
                    || parts.get(i).details.ceiling() != first.details.ceiling()) {
                throw new BadInputException(
                        "'%s' (%s) differs in shape or type from '%s' (%s), so they cannot be"
                                + " stacked.",
                        names.get(i),
                        describe(parts.get(i).shape()),
                        names.getFirst(),
                        describe(first.shape()));
            }
        }
        Axis along =
                new Axis(
                        first.axes.stream().anyMatch(axis -> axis.name().equals(Axis.Z))
                                ? ""
                                : Axis.Z,
                        parts.size());
        return parts.size() == 1
                ? first
                : stack(
                                Stream.concat(Stream.of(along), first.axes.stream()).toList(),
                                parts.stream()
                                        .map(part ->
                                                part.isComplex()
                                                        ? part.vector(0, part.real.length)
                                                        : part.real)
                                        .toList())
                        .with(new Details(first.details.ceiling(), "", Map.of()));
    }

    public NdArray with(Details others) {
        return new NdArray(axes, real, imaginary, others);
    }

    /** The array with its axes in the opposite order. */
    public NdArray transposed() {
        return permute(IntStream.range(0, rank()).map(i -> rank() - 1 - i).toArray());
    }

    public static NdArray of(float[] real, int... shape) {
        return new NdArray(unnamed(shape), real, null);
    }

    public static List<Axis> unnamed(int... shape) {
        return Arrays.stream(shape).mapToObj(size -> new Axis("", size)).toList();
    }

    /** Joins vectors, which are complex if they hold real parts and then imaginary parts. */
    public static NdArray stack(List<Axis> axes, List<float[]> vectors) {
        int total = size(Axis.shape(axes));
        int each = total / vectors.size();
        float[] real = new float[total];
        float[] imaginary = vectors.getFirst().length > each ? new float[total] : null;
        for (int i = 0; i < vectors.size(); i++) {
            System.arraycopy(vectors.get(i), 0, real, i * each, each);
            if (imaginary != null) {
                System.arraycopy(vectors.get(i), each, imaginary, i * each, each);
            }
        }
        return new NdArray(axes, real, imaginary);
    }

    /** The number of values in a shape. Empty and oversized shapes are refused. */
    public static int size(int... shape) {
        double size = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (size > LIMIT || Arrays.stream(shape).anyMatch(n -> n <= 0)) {
            throw new BadInputException(
                    "An array of shape %s is refused: it must hold from 1 to %,d values.",
                    describe(shape), LIMIT);
        }
        return (int) size;
    }

    /** A shape as messages give it: 6 x 128 x 128. */
    public static String describe(int... shape) {
        return shape.length == 0
                ? "1"
                : Arrays.stream(shape).mapToObj(String::valueOf).collect(Collectors.joining(" x "));
    }

    public int[] shape() {
        return Axis.shape(axes);
    }

    public int rank() {
        return axes.size();
    }

    public boolean isComplex() {
        return imaginary != null;
    }

    public boolean isColour() {
        return !axes.isEmpty() && axes.getLast().name().equals(Axis.COLOUR);
    }

    /** The inverse of {@link #stack}: a copy of the given stretch of so many values. */
    public float[] vector(int index, int length) {
        float[] vector = new float[imaginary == null ? length : 2 * length];
        System.arraycopy(real, index * length, vector, 0, length);
        if (imaginary != null) {
            System.arraycopy(imaginary, index * length, vector, length, length);
        }
        return vector;
    }

    public NdArray withAxes(List<Axis> others) {
        return new NdArray(others, real, imaginary, details);
    }

    /** The array with one axis taken out, and put back at another place. */
    public NdArray moveAxis(int from, int to) {
        int[] others = IntStream.range(0, rank()).filter(axis -> axis != from).toArray();
        return from == to
                ? this
                : permute(
                        IntStream.range(0, rank())
                                .map(i -> i == to ? from : others[i < to ? i : i - 1])
                                .toArray());
    }

    /** The array whose axis i is this one's axis order[i]. */
    public NdArray permute(int... order) {
        return new NdArray(
                Arrays.stream(order).mapToObj(axes::get).toList(),
                permute(real, order),
                imaginary == null ? null : permute(imaginary, order),
                details);
    }

    private float[] permute(float[] values, int[] order) {
        int[] shape = shape();
        int[] strides =
                Arrays.stream(order)
                        .map(axis -> size(Arrays.copyOfRange(shape, axis + 1, shape.length)))
                        .toArray();
        int last = order.length - 1,
                length = last < 0 ? 1 : shape[order[last]],
                stride = last < 0 ? 0 : strides[last];
        int[] position = new int[order.length], starts = new int[ABREAST];
        float[] moved = new float[values.length];
        for (int first = 0, source = 0; first < moved.length / length; first += ABREAST) {
            int lines = Math.min(ABREAST, moved.length / length - first);
            for (int line = 0; line < lines; line++) {
                starts[line] = source;
                for (int axis = last - 1; axis >= 0; axis--) {
                    source += strides[axis];
                    if (++position[axis] < shape[order[axis]]) {
                        break;
                    }
                    source -= strides[axis] * position[axis];
                    position[axis] = 0;
                }
            }
            for (int from = 0; from < length; from += ABREAST) {
                for (int line = 0; line < lines; line++) {
                    for (int i = from; i < Math.min(length, from + ABREAST); i++) {
                        moved[(first + line) * length + i] = values[starts[line] + i * stride];
                    }
                }
            }
        }
        return moved;
    }

    /** Whether the last axes have this shape. */
    public boolean endsIn(int... shape) {
        return rank() >= shape.length
                && Arrays.equals(shape(), rank() - shape.length, rank(), shape, 0, shape.length);
    }

    /** A rectangle of the last two axes, and the same of each companion that has those. */
    public NdArray cropped(int row, int column, int height, int width) {
        if (rank() < 2
                || row + height > shape()[rank() - 2]
                || column + width > shape()[rank() - 1]) {
            throw new BadInputException(
                    "An array of %s does not hold the region.", describe(shape()));
        }
        int rows = shape()[rank() - 2];
        int columns = shape()[rank() - 1];
        UnaryOperator<float[]> cut =
                values -> {
                    float[] part = new float[values.length / (rows * columns) * height * width];
                    for (int line = 0; line < part.length / width; line++) {
                        System.arraycopy(
                                values,
                                (line / height * rows + row + line % height) * columns + column,
                                part,
                                line * width,
                                width);
                    }
                    return part;
                };
        Map<String, NdArray> companions = new LinkedHashMap<>(details.companions());
        companions.replaceAll((name, other) ->
                other.endsIn(rows, columns) ? other.cropped(row, column, height, width) : other);
        return new NdArray(
                Stream.concat(
                                axes.stream().limit(rank() - 2),
                                Stream.of(
                                        axes.get(rank() - 2).sized(height),
                                        axes.getLast().sized(width)))
                        .toList(),
                cut.apply(real),
                imaginary == null ? null : cut.apply(imaginary),
                new Details(details.ceiling(), details.unit(), companions));
    }
}
