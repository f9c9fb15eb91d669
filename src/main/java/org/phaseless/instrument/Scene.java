package org.phaseless.instrument;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;

/**
 * What an instrument is built for.
 *
 * @param object its axes, if an option, a generator or an image has fixed them
 * @param input the measurements; null in a simulation
 * @param framesAxis which of their axes counts the frames, if the user has said so
 * @param saved the arrays of a saved instrument, if any
 */
public record Scene(
        @Nullable List<Axis> object,
        boolean complexObject,
        @Nullable NdArray input,
        @Nullable Integer framesAxis,
        Map<String, NdArray> saved) {
    /** For a simulation. */
    public static Scene of(@Nullable List<Axis> object, boolean complexObject) {
        return new Scene(object, complexObject, null, null, Map.of());
    }

    /**
     * The two axes of the input's frames, or of the object in a simulation. There are so many of
     * what is named.
     */
    List<Axis> frame(int count, String counted) {
        List<Axis> axes =
                new ArrayList<>(input != null ? input.axes() : Objects.requireNonNull(object));
        if (axes.size() < 2) {
            throw new BadInputException(
                    "This instrument needs images with a height and a width, not of shape %s.",
                    NdArray.describe(Axis.shape(axes)));
        }
        if (input != null && (count > 1 || framesAxis != null)) {
            int usual = axes.size() - 3;
            int place =
                    framesAxis != null
                            ? framesAxis
                            : usual < 0 || axes.get(usual).size() == count
                                    ? usual
                                    : IntStream.range(0, axes.size())
                                            .filter(i -> axes.get(i).size() == count)
                                            .max()
                                            .orElse(usual);
            if (usual < 0 || place >= axes.size() || axes.get(place).size() != count) {
                throw new BadInputException(
                        "There are %d %s, but the input is %s, and needs one frame for each.",
                        count, counted, NdArray.describe(input.shape()));
            }
            axes.remove(place);
        }
        Axis y = axes.get(axes.size() - 2);
        Axis x = axes.getLast();
        if (Math.min(y.size(), x.size()) < 4) {
            throw new BadInputException(
                    "The frames would be %d x %d pixels, which is too small; they must be grey"
                            + " images.",
                    y.size(), x.size());
        }
        return List.of(
                new Axis(Axis.Y, y.size(), y.step(), y.unit()),
                new Axis(Axis.X, x.size(), x.step(), x.unit()));
    }

    /**
     * The axes of an object on this grid, which must be the size that is asked for. A pixel of 0 is
     * unknown.
     */
    List<Axis> objectAxes(Grid grid, double pixelHeight, double pixelWidth) {
        if (object != null
                && !Arrays.equals(Axis.shape(object), new int[] {grid.height(), grid.width()})) {
            throw new BadInputException(
                    "The instrument sees an object of %d x %d pixels (height x width), not of %s.",
                    grid.height(), grid.width(), NdArray.describe(Axis.shape(object)));
        }
        NdArray.size(grid.height(), grid.width());
        return pixelWidth == 0
                ? Axis.ofPicture(grid.height(), grid.width())
                : List.of(
                        new Axis(Axis.Y, grid.height(), pixelHeight, "um"),
                        new Axis(Axis.X, grid.width(), pixelWidth, "um"));
    }

    /** An array that came in the input's file. */
    Optional<NdArray> attached(String name) {
        return Optional.ofNullable(input == null ? null : input.details().companions().get(name));
    }
}
