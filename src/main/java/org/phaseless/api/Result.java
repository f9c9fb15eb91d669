package org.phaseless.api;

import java.util.Objects;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.type.numeric.real.FloatType;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.NdArray;

/** The images and the report of a job that {@link Phaseless} ran. */
public final class Result {
    private final Outcome outcome;

    Result(Outcome outcome) {
        this.outcome = outcome;
    }

    /** The main image, which must be real: the object, or a simulation's measurements. */
    public CalibratedImage<FloatType> real() {
        NdArray array = main();
        if (array.isComplex()) {
            throw new IllegalStateException("The result is complex; take it with complex().");
        }
        return CalibratedImage.real(array);
    }

    /** The main image, as complex numbers. */
    public CalibratedImage<ComplexFloatType> complex() {
        return CalibratedImage.complex(main());
    }

    /** An image by name, real or complex: result, misfit, measurements, matrix, masks or truth. */
    public CalibratedImage<?> image(String name) {
        NdArray array = outcome.images().get(name);
        if (array == null) {
            throw new IllegalArgumentException(
                    "There is no image '" + name + "', only " + outcome.images().keySet());
        }
        return CalibratedImage.of(array);
    }

    /** The report of a reconstruction, with each image's verdict. */
    public Report report() {
        return Objects.requireNonNull(outcome.report(), "Only a reconstruction has a report.");
    }

    private NdArray main() {
        return outcome.images().values().stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("This command gives no image."));
    }
}
