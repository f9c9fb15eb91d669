package org.phaseless.api;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.detector.CameraCurve;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Colours;
import org.phaseless.instrument.FocusSetup;
import org.phaseless.instrument.FpmSetup;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.instrument.MatrixSetup;
import org.phaseless.instrument.Modes;
import org.phaseless.instrument.OpticalInstrument;
import org.phaseless.instrument.PtychoSetup;
import org.phaseless.instrument.Scene;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.method.Problem;
import org.phaseless.method.Search;
import org.phaseless.network.EngineChoice;
import org.phaseless.option.Length;
import org.phaseless.option.Option;
import org.phaseless.option.Size;
import org.phaseless.prior.FieldPrior;
import org.phaseless.prior.Generator;
import org.phaseless.prior.LearntPrior;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Prior;
import org.phaseless.prior.Priors;

/** What the user knows about the object. */
public record ObjectOptions(
        @Option(
                        help =
                                "What the object looks like: none, tv (total variation), sparse, a"
                                        + " shipped prior, or a SavedModel's folder or zip",
                        initial = Priors.NONE,
                        suggestions = {
                            Priors.NONE,
                            Priors.TV,
                            Priors.SPARSE,
                            Priors.NUCLEI,
                            Priors.BLOOD_CELLS,
                            Priors.NUCLEUS,
                            Priors.DIGITS
                        })
                String prior,
        @Option(
                        help =
                                "What values its pixels have. By default it is real with a"
                                    + " generator or a real matrix, not negative with a prior of"
                                    + " fields behind masks or a matrix, and complex otherwise",
                        initial = "auto",
                        advanced = true)
                ObjectKind object,
        @Option(
                        help =
                                "Non-zero where there may be an object. Elsewhere the field is"
                                        + " empty",
                        advanced = true)
                @Nullable NdArray support,
        @Option(
                        help = "A factor on the prior's weight, which is chosen from the noise",
                        initial = "1",
                        min = 1e-3,
                        max = 1e3,
                        advanced = true)
                double priorWeight,
        @Option(
                        help = "The class that a conditional generator is to draw",
                        min = 0,
                        advanced = true)
                @Nullable Integer label,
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
    @Nullable LearntPrior openPrior() {
        return Priors.isLearnt(prior)
                ? LearntPrior.open(prior, label, engine, Parallel.threads())
                : null;
    }

    /** Builds the instrument for this object, or says why the two do not fit. */
    Problem problem(
            InstrumentSetup setup,
            Scene scene,
            @Nullable LearntPrior learnt,
            Search search,
            long seed,
            boolean fixed) {
        Generator generator = learnt instanceof Generator drawing ? drawing : null;
        ObjectKind kind = object != ObjectKind.AUTO ? object : usualKind(setup, learnt);
        if (generator != null && (kind == ObjectKind.COMPLEX || support != null)) {
            throw new BadInputException(
                    "A generator draws one whole, real image, so the object cannot %s.",
                    support != null ? "have a support" : "be 'complex'; it can be 'phase'");
        }
        setup.checkRecoverable(kind.isComplex());
        int[] shape = shape(generator);
        // Only a matrix mixes colours. Any other instrument measures each by itself.
        boolean apart = shape != null && shape.length == 3 && !(setup instanceof MatrixSetup);
        Instrument one =
                setup.build(
                        new Scene(
                                shape == null
                                        ? null
                                        : apart
                                                ? Axis.ofPicture(shape[0], shape[1])
                                                : Axis.ofPicture(shape),
                                kind.isComplex(),
                                scene.input(),
                                scene.framesAxis(),
                                scene.saved()));
        Instrument instrument = apart ? new Colours(one, Objects.requireNonNull(shape)[2]) : one;
        if (instrument.objectAxes().size() == 1 && learnt instanceof FieldPrior) {
            throw new BadInputException(
                    "A prior of fields needs the object's width and height; give the option"
                            + " 'size'.");
        }
        if (search.rank() > 1 && kind.isConstrained()) {
            throw new BadInputException(
                    "Modes mix freely, so with a 'rank' above 1 the object must be real or"
                            + " complex.");
        }
        return new Problem(
                search.rank() > 1 ? new Modes(instrument, search.rank()) : instrument,
                kind,
                new Prior(
                        mask(instrument),
                        prior.equals(Priors.TV),
                        prior.equals(Priors.SPARSE),
                        priorWeight,
                        learnt),
                search,
                seed,
                fixed,
                CameraCurve.saved(scene.saved()));
    }

    private static ObjectKind usualKind(InstrumentSetup setup, @Nullable LearntPrior learnt) {
        boolean transmission =
                setup instanceof FocusSetup
                        || setup instanceof FpmSetup
                        || setup instanceof PtychoSetup;
        return learnt instanceof FieldPrior && !transmission
                ? ObjectKind.NONNEGATIVE
                : !(learnt instanceof Generator) && setup.prefersComplexObject()
                        ? ObjectKind.COMPLEX
                        : ObjectKind.REAL;
    }

    private int @Nullable [] shape(@Nullable Generator generator) {
        int[] shape = size != null ? size.shape() : support != null ? support.shape() : null;
        if (generator == null) {
            return shape;
        }
        int[] drawn = generator.shape();
        if (shape == null || (drawn.length == 3 && drawn[0] == shape[0] && drawn[1] == shape[1])) {
            return drawn;
        }
        if (NdArray.size(shape) != generator.pixels()) {
            throw new BadInputException(
                    "The size asks for %s pixels (height x width), but the prior draws %s.",
                    NdArray.describe(shape), NdArray.describe(drawn));
        }
        return shape;
    }

    private float[] mask(Instrument instrument) {
        if (support == null) {
            return new float[0];
        }
        float[] values = support.real();
        float[] mask = Vectors.of(values.length, i -> Math.abs(values[i]) > 0 ? 1 : 0);
        if (mask.length != instrument.pixels() || Vectors.mean(mask) == 0) {
            throw new BadInputException(
                    "The support must have the object's shape, %s, and not be zero everywhere.",
                    NdArray.describe(Axis.shape(instrument.objectAxes())));
        }
        return mask;
    }

    /**
     * The object's axes with the first calibration there is: the optics', the option's, the
     * operator's, the input's.
     */
    List<Axis> axes(Instrument instrument, Recording recording) {
        List<Axis> own = instrument.objectAxes();
        List<Axis> frame = recording.array().axes().reversed();
        boolean optical = instrument instanceof OpticalInstrument;
        return own.stream()
                .map(axis -> {
                    int index = List.of(Axis.X, Axis.Y).indexOf(axis.name());
                    if (index >= 0 && pixelSize != null && !(optical && axis.isCalibrated())) {
                        return axis.calibrated(pixelSize.micrometres(), "um");
                    }
                    if (index < 0
                            || axis.isCalibrated()
                            || instrument.measurementAxes().size() == 1
                            || (optical && !frame.get(index).isReciprocal())) {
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
