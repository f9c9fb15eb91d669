package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** The options of {@link CodedMasks}. */
@Named(
        key = "coded",
        summary =
                "Coded diffraction: one far-field pattern of the object behind each of several"
                        + " masks.")
public record CodedSetup(
        @Option(
                        help =
                                "The masks, L x H x W, real or complex. Without them, a simulation"
                                        + " draws random phase masks")
                @Nullable NdArray masks,
        @Option(help = "How many masks are drawn", initial = "6", min = 1, only = "simulate")
                int patterns,
        @Option(
                        help =
                                "Where a pattern has zero frequency. Behind masks the light does"
                                        + " not tell, so auto is the centre",
                        initial = "centre",
                        advanced = true)
                ZeroFrequency zeroFrequency)
        implements InstrumentSetup {

    @Override
    public Instrument build(Scene scene) {
        List<Axis> object = scene.object();
        boolean complexObject = scene.complexObject();
        NdArray given = Operators.checked("masks", masks);
        if (given.rank() < 2 || given.rank() > 3 || given.isColour()) {
            throw new BadInputException(
                    "The masks must be grey, L x H x W, but their shape is %s.",
                    NdArray.describe(given.shape()));
        }
        List<Axis> frame = given.axes().subList(given.rank() - 2, given.rank());
        List<Axis> axes = object != null ? object : Axis.ofPicture(Axis.shape(frame));
        if (!Arrays.equals(Axis.shape(axes), Axis.shape(frame))) {
            throw new BadInputException(
                    "Each mask is %s, but the object is %s.",
                    NdArray.describe(Axis.shape(frame)), NdArray.describe(Axis.shape(axes)));
        }
        return new CodedMasks(
                given,
                Operators.withCalibration(axes, frame),
                complexObject,
                zeroFrequency != ZeroFrequency.CORNER);
    }

    @Override
    public Drawn completeAtRandom(
            List<Axis> object, boolean complexObject, RandomGenerator random) {
        if (masks != null) {
            return new Drawn(this, Map.of());
        }
        if (object.size() != 2) {
            throw new BadInputException(
                    "Coded diffraction needs an image with a height and a width, not one of shape"
                            + " %s.",
                    NdArray.describe(Axis.shape(object)));
        }
        List<Axis> axes = Operators.stackOf(patterns, object);
        float[] real = new float[NdArray.size(Axis.shape(axes))];
        float[] imaginary = new float[real.length];
        for (int i = 0; i < real.length; i++) {
            double phase = random.nextDouble(2 * Math.PI);
            real[i] = (float) Math.cos(phase);
            imaginary[i] = (float) Math.sin(phase);
        }
        NdArray drawn = new NdArray(axes, real, imaginary);
        return new Drawn(new CodedSetup(drawn, patterns, zeroFrequency), Map.of("masks", drawn));
    }
}
