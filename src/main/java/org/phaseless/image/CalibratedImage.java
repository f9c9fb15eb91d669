package org.phaseless.image;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.imglib2.AbstractWrappedInterval;
import net.imglib2.Cursor;
import net.imglib2.Interval;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.ComplexType;
import net.imglib2.type.numeric.IntegerType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.view.Views;
import org.phaseless.BadInputException;

/**
 * An ImgLib2 image whose axes have names and calibrations. Dimension 0 is x, so dimensions run
 * opposite to the shapes that files and messages give; a colour image has its colours first.
 *
 * @param <T> the type of a pixel, real or complex
 */
public final class CalibratedImage<T extends ComplexType<T>>
        extends AbstractWrappedInterval<RandomAccessibleInterval<T>>
        implements RandomAccessibleInterval<T> {
    private final List<Axis> axes;

    /** Wraps an image, with one axis for each of its dimensions. */
    public CalibratedImage(RandomAccessibleInterval<T> image, List<Axis> axes) {
        super(image);
        if (!Arrays.equals(Axis.shape(axes), sizes(image))) {
            throw new BadInputException(
                    "The axes have the sizes %s, but the image has %s.",
                    NdArray.describe(Axis.shape(axes)), NdArray.describe(sizes(image)));
        }
        this.axes = List.copyOf(axes);
    }

    /** An image of {@link FloatType} or of {@link ComplexFloatType}, as the array is. */
    public static CalibratedImage<?> of(NdArray array) {
        return array.isComplex() ? complex(array) : real(array);
    }

    /** A view of the array's real part. */
    public static CalibratedImage<FloatType> real(NdArray array) {
        return new CalibratedImage<>(
                ArrayImgs.floats(array.real(), dimensions(array)), array.axes().reversed());
    }

    /** A complex copy of the array. */
    public static CalibratedImage<ComplexFloatType> complex(NdArray array) {
        float[] imaginary = array.imaginary();
        float[] pairs = new float[2 * array.real().length];
        for (int i = 0; i < array.real().length; i++) {
            pairs[2 * i] = array.real()[i];
            pairs[2 * i + 1] = imaginary == null ? 0 : imaginary[i];
        }
        return new CalibratedImage<>(
                ArrayImgs.complexFloats(pairs, dimensions(array)), array.axes().reversed());
    }

    /** Copies any real or complex image, with its axes if it is a calibrated one. */
    public static NdArray toArray(RandomAccessibleInterval<?> image) {
        if (!(image.getType() instanceof ComplexType)) {
            throw new BadInputException(
                    "An image of %s cannot be used: its pixels must be real or complex numbers.",
                    image.getType().getClass().getSimpleName());
        }
        List<Axis> axes =
                image instanceof CalibratedImage<?> calibrated
                        ? calibrated.axes
                        : NdArray.unnamed(sizes(image));
        float[] real = new float[NdArray.size(Axis.shape(axes))];
        float[] imaginary = image.getType() instanceof RealType ? null : new float[real.length];
        Cursor<?> cursor = Views.flatIterable(image).cursor();
        for (int i = 0; i < real.length; i++) {
            ComplexType<?> pixel = (ComplexType<?>) cursor.next();
            real[i] = pixel.getRealFloat();
            if (imaginary != null) {
                imaginary[i] = pixel.getImaginaryFloat();
            }
        }
        return new NdArray(
                axes.reversed(),
                real,
                imaginary,
                image.getType() instanceof IntegerType<?> integer && integer.getBitsPerPixel() > 1
                        ? new Details((float) integer.getMaxValue(), "", Map.of())
                        : Details.NONE);
    }

    private static int[] sizes(Interval image) {
        return Arrays.stream(image.dimensionsAsLongArray()).mapToInt(Math::toIntExact).toArray();
    }

    private static long[] dimensions(NdArray array) {
        return array.axes().reversed().stream().mapToLong(Axis::size).toArray();
    }

    public Axis axis(int dimension) {
        return axes.get(dimension);
    }

    @Override
    public RandomAccess<T> randomAccess() {
        return sourceInterval.randomAccess();
    }

    @Override
    public RandomAccess<T> randomAccess(Interval interval) {
        return sourceInterval.randomAccess(interval);
    }

    @Override
    public T getType() {
        return sourceInterval.getType();
    }
}
