package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/** What the setups share in checking an operator, and in matching it to an object. */
final class Operators {
    private Operators() {}

    /** The array of the given option, which must be there, finite and not all zero. */
    static NdArray checked(String option, @Nullable NdArray operator) {
        if (operator == null) {
            throw new BadInputException("The option '%s' is needed for this instrument.", option);
        }
        float[] imaginary = operator.imaginary();
        double power =
                Vectors.dot(operator.real(), operator.real())
                        + (imaginary == null ? 0 : Vectors.dot(imaginary, imaginary));
        if (!(power > 0 && Double.isFinite(power))) {
            throw new BadInputException(
                    "The values of '%s' are %s.",
                    option, power == 0 ? "all zero" : "not all finite");
        }
        return operator;
    }

    /**
     * The object's axes, with the operator's calibration where they have none and the sizes agree.
     */
    static List<Axis> withCalibration(List<Axis> object, List<Axis> operator) {
        if (!Arrays.equals(Axis.shape(object), Axis.shape(operator))) {
            return object;
        }
        return IntStream.range(0, object.size())
                .mapToObj(i ->
                        object.get(i).isCalibrated()
                                ? object.get(i)
                                : object.get(i)
                                        .calibrated(operator.get(i).step(), operator.get(i).unit()))
                .toList();
    }

    /** The axes of a stack of so many patterns, each the shape of the object. */
    static List<Axis> stackOf(int count, List<Axis> object) {
        return Stream.concat(Stream.of(new Axis(Axis.Z, count)), object.stream()).toList();
    }

    /** One complex image, whatever axes of length 1 it was saved with. */
    static Plane plane(String option, NdArray array) {
        int[] shape =
                Arrays.stream(checked(option, array).shape())
                        .filter(length -> length > 1)
                        .toArray();
        if (shape.length != 2) {
            throw new BadInputException(
                    "The option '%s' must be one image, but its shape is %s.",
                    option, NdArray.describe(array.shape()));
        }
        return Plane.of(new Grid(shape[0], shape[1]), array.vector(0, array.real().length));
    }
}
