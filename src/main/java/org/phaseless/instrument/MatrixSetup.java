package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** The options of {@link DenseMatrix}. */
@Named(
        key = "matrix",
        summary = "Any real or complex matrix A: the measurements are a function of |A x|.")
public record MatrixSetup(
        @Option(
                        help =
                                "The matrix: m x n, or a stack of m patterns of the object's shape."
                                        + " Without it, a simulation draws a Gaussian one")
                @Nullable NdArray matrix,
        @Option(
                        help = "Rows of the matrix that is drawn; by default six for each pixel",
                        min = 1,
                        only = "simulate")
                @Nullable Integer rows,
        @Option(
                        help = "Draw a complex matrix, as is always done for a complex image",
                        initial = "false",
                        only = "simulate",
                        advanced = true)
                boolean complexMatrix)
        implements InstrumentSetup {

    private static final int ROWS_PER_PIXEL = 6;

    @Override
    public boolean prefersComplexObject() {
        return matrix != null && matrix.isComplex();
    }

    @Override
    public int objectRank(NdArray image) {
        int[] shape = image.shape();
        for (int rank = 1; matrix != null && rank <= shape.length; rank++) {
            if (NdArray.size(Arrays.copyOfRange(shape, shape.length - rank, shape.length))
                    == matrix.real().length / matrix.shape()[0]) {
                return rank;
            }
        }
        return Math.min(shape.length, image.isColour() ? 3 : 2);
    }

    @Override
    public void checkRecoverable(boolean complexObject) {
        if (complexObject && matrix != null && !matrix.isComplex()) {
            throw new BadInputException(
                    "A real matrix cannot tell a complex object from its conjugate; the object must"
                            + " be real or nonnegative.");
        }
    }

    @Override
    public Instrument build(Scene scene) {
        List<Axis> object = scene.object();
        boolean complexObject = scene.complexObject();
        NdArray a = Operators.checked("matrix", matrix);
        if (a.rank() < 2) {
            throw new BadInputException(
                    "The matrix must be m x n, but its shape is %s.", NdArray.describe(a.shape()));
        }
        List<Axis> pattern = a.axes().subList(1, a.rank());
        List<Axis> axes = object != null ? object : Axis.ofPicture(Axis.shape(pattern));
        int pixels = NdArray.size(Axis.shape(axes));
        if (pixels != NdArray.size(Axis.shape(pattern))) {
            throw new BadInputException(
                    "The matrix is %s, but the object is %s, which needs %d columns.",
                    NdArray.describe(a.shape()), NdArray.describe(Axis.shape(axes)), pixels);
        }
        return new DenseMatrix(
                a, a.rank() > 2 ? Operators.withCalibration(axes, pattern) : axes, complexObject);
    }

    @Override
    public Drawn completeAtRandom(
            List<Axis> object, boolean complexObject, RandomGenerator random) {
        if (matrix != null) {
            return new Drawn(this, Map.of());
        }
        int count =
                rows != null
                        ? rows
                        : (int)
                                Math.min(
                                        Integer.MAX_VALUE,
                                        (long) ROWS_PER_PIXEL * NdArray.size(Axis.shape(object)));
        List<Axis> axes = Operators.stackOf(count, object);
        float[] real = Noise.gaussian(new float[NdArray.size(Axis.shape(axes))], random);
        float[] imaginary =
                complexMatrix || complexObject
                        ? Noise.gaussian(new float[real.length], random)
                        : null;
        if (imaginary != null) {
            Vectors.scale(real, Math.sqrt(0.5));
            Vectors.scale(imaginary, Math.sqrt(0.5));
        }
        NdArray drawn = new NdArray(axes, real, imaginary);
        return new Drawn(new MatrixSetup(drawn, rows, complexMatrix), Map.of("matrix", drawn));
    }
}
