package org.phaseless.api;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;

/**
 * An input, arranged as the instrument measures.
 *
 * @param outer the axes along which separate images lie
 * @param array with those axes first, and then one image's measurements
 * @param size the measurements of one image
 */
record Recording(List<Axis> outer, NdArray array, int size) {
    /**
     * Finds the measurement axis by its length. NumPy's order wins where it fits.
     *
     * @param option names the array in messages
     * @param framesAxis which axis counts the frames, if the user has said so
     */
    static Recording of(String option, NdArray input, int[] shape, @Nullable Integer framesAxis) {
        if (input.isComplex()) {
            throw new BadInputException(
                    "The %s is complex, but a detector records real values.", option);
        }
        if (framesAxis != null && framesAxis >= input.rank()) {
            throw new BadInputException(
                    "The option 'frames-axis' is %d, but the axes of the %s count from 0 to %d.",
                    framesAxis, option, input.rank() - 1);
        }
        int place = input.rank() - shape.length;
        List<Integer> fitting =
                IntStream.range(0, place < 0 ? 0 : input.rank())
                        .filter(axis ->
                                (framesAxis == null || axis == framesAxis)
                                        && fitsWithFramesAt(input.shape(), axis, shape))
                        .boxed()
                        .toList();
        if (fitting.contains(place)) {
            return split(input, place);
        }
        if (fitting.size() == 1) {
            Recording moved = split(input.moveAxis(fitting.getFirst(), place), place);
            // MATLAB's column vector is one image.
            return moved.count() == 1 ? new Recording(List.of(), moved.array, moved.size) : moved;
        }
        if (fitting.size() > 1) {
            throw new BadInputException(
                    "The %s is %s, where any of the axes %s could count the measurements; give the"
                            + " option 'frames-axis'.",
                    option, NdArray.describe(input.shape()), fitting);
        }
        // A single frame needs no axis of its own, and a matrix's measurements may be a picture.
        int[] all = input.shape();
        for (int first = all.length - 1; framesAxis == null && first >= 0; first--) {
            int[] tail = Arrays.copyOfRange(all, first, all.length);
            if (shape.length == 1
                    ? NdArray.size(tail) == shape[0]
                    : shape[0] == 1
                            && Arrays.equals(tail, Arrays.copyOfRange(shape, 1, shape.length))) {
                return split(input, first);
            }
        }
        throw new BadInputException(
                "The %s is %s, but the instrument gives %s measurements for each image.",
                option, NdArray.describe(all), NdArray.describe(shape));
    }

    private static boolean fitsWithFramesAt(int[] input, int axis, int[] shape) {
        int[] rest =
                IntStream.range(0, input.length)
                        .filter(i -> i != axis)
                        .map(i -> input[i])
                        .toArray();
        return input[axis] == shape[0]
                && Arrays.equals(
                        rest, rest.length - shape.length + 1, rest.length, shape, 1, shape.length);
    }

    private static Recording split(NdArray array, int outerRank) {
        List<Axis> outer = array.axes().subList(0, outerRank);
        return new Recording(outer, array, array.real().length / NdArray.size(Axis.shape(outer)));
    }

    /**
     * ImageJ has channels inside the slices, and colours inside the pixels, but each is an image of
     * its own.
     */
    static NdArray withChannelsOutside(NdArray input) {
        List<String> names = input.axes().stream().map(Axis::name).toList();
        int first = names.contains(Axis.Z) ? names.indexOf(Axis.Z) : names.indexOf(Axis.Y);
        int channels = Math.max(names.indexOf(Axis.CHANNEL), names.indexOf(Axis.COLOUR));
        return first >= 0 && channels > first ? input.moveAxis(channels, first) : input;
    }

    int count() {
        return array.real().length / size;
    }

    /** A mask of one frame, one image or all, arranged like this recording. */
    Recording arrange(NdArray mask, int[] shape, @Nullable Integer framesAxis) {
        boolean oneFrame =
                !mask.isComplex()
                        && shape.length > 1
                        && Arrays.equals(mask.shape(), Arrays.copyOfRange(shape, 1, shape.length));
        NdArray whole =
                oneFrame
                        ? NdArray.stack(
                                NdArray.unnamed(shape), Collections.nCopies(shape[0], mask.real()))
                        : mask;
        Recording valid =
                of(
                        "mask",
                        whole,
                        shape,
                        !oneFrame && mask.rank() == array.rank() ? framesAxis : null);
        if (valid.count() != 1 && valid.count() != count()) {
            throw new BadInputException(
                    "The mask is for %d images, but the input has %d.", valid.count(), count());
        }
        return valid;
    }

    /**
     * The axes of a stack of results: these outer ones, which can no longer be a plane's, and more.
     */
    static List<Axis> join(List<Axis> outer, List<Axis> inner) {
        Stream<Axis> kept =
                outer.stream()
                        .map(axis ->
                                inner.size() == 1
                                                || Set.of(Axis.X, Axis.Y, Axis.COLOUR)
                                                        .contains(axis.name())
                                        ? new Axis("", axis.size())
                                        : axis);
        return Stream.concat(kept, inner.stream()).toList();
    }
}
