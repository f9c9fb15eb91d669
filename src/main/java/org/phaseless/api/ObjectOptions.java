package org.phaseless.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.math.Parallel;
import org.phaseless.method.Problem;
import org.phaseless.network.EngineChoice;
import org.phaseless.option.Length;
import org.phaseless.option.Option;
import org.phaseless.option.Schema;
import org.phaseless.option.Size;
import org.phaseless.prior.Generator;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Priors;

/** What the user knows about the object. */
public record ObjectOptions(
        @Option(
                        help =
                                "What the object looks like: none, the shipped generator digits, or"
                                        + " a SavedModel's folder",
                        initial = Priors.NONE,
                        suggestions = {Priors.NONE, Priors.DIGITS})
                String prior,
        @Option(
                        help =
                                "What values its pixels have. By default it is real with a"
                                        + " generator or a real matrix, and complex otherwise",
                        initial = "auto",
                        advanced = true)
                ObjectKind object,
        @Option(
                        help =
                                "Its width and height, such as 28x28, where neither the prior nor"
                                        + " the instrument says",
                        advanced = true)
                @Nullable Size size,
        @Option(
                        help =
                                "The size of its pixels, such as 0.65um. By default it comes from"
                                        + " the calibration of the masks, the matrix or the input",
                        advanced = true)
                @Nullable Length pixelSize,
        @Option(
                        help =
                                "What runs a generator. By default a GPU if there is one and the"
                                    + " network is large, else the Java engine if it knows every"
                                    + " operation",
                        initial = "auto",
                        advanced = true)
                EngineChoice engine) {

    @Nullable Generator openGenerator() {
        return prior.equals(Priors.NONE) ? null : Generator.open(prior, engine, Parallel.threads());
    }

    /** Builds the instrument for this object, or says why the two do not fit. */
    Problem problem(InstrumentSetup setup, @Nullable Generator generator, long seed) {
        ObjectKind kind =
                object != ObjectKind.AUTO
                        ? object
                        : generator == null && setup.prefersComplexObject()
                                ? ObjectKind.COMPLEX
                                : ObjectKind.REAL;
        if (generator != null && kind.isComplex()) {
            throw new BadInputException(
                    "A generator draws real images, so the object cannot be '%s'.",
                    Schema.word(kind));
        }
        setup.checkRecoverable(kind.isComplex());
        int[] shape = size != null ? size.shape() : null;
        if (generator != null) {
            int[] drawn = generator.shape();
            if (shape == null
                    || (drawn.length == 3 && drawn[0] == shape[0] && drawn[1] == shape[1])) {
                shape = drawn;
            } else if (NdArray.size(shape) != generator.pixels()) {
                throw new BadInputException(
                        "The size asks for %s pixels (height x width), but the prior draws %s.",
                        NdArray.describe(shape), NdArray.describe(drawn));
            }
        }
        return new Problem(
                setup.build(shape == null ? null : Axis.ofPicture(shape), kind.isComplex()),
                kind,
                generator,
                seed);
    }

    /**
     * The object's axes with the first calibration there is: the option's, the instrument's, the
     * input's.
     */
    List<Axis> axes(Instrument instrument, Recording recording) {
        List<Axis> own = instrument.objectAxes();
        List<Axis> frame = recording.array().axes().reversed();
        boolean framesArePictures = instrument.measurementAxes().size() > 1;
        return own.stream()
                .map(axis -> {
                    int index = List.of(Axis.X, Axis.Y).indexOf(axis.name());
                    if (index >= 0 && pixelSize != null) {
                        return axis.calibrated(pixelSize.micrometres(), "um");
                    }
                    if (index < 0 || axis.isCalibrated() || !framesArePictures) {
                        return axis;
                    }
                    Axis given =
                            frame.get(index).isReciprocal()
                                    ? frame.get(index).reciprocal()
                                    : frame.get(index);
                    return axis.calibrated(given.step(), given.unit());
                })
                .toList();
    }
}
