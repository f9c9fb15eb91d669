package org.phaseless.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Instrument;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;
import org.phaseless.option.StartChoice;

/** First objects for a system, at about unit norm. */
final class Starts {
    /** Chen and Candes (2015) leave out intensities above this many times the mean. */
    private static final double TRUNCATION = 9;

    private static final double TOLERANCE = 0.005;

    private Starts() {}

    static float[] random(Quadratics system, RandomGenerator random) {
        float[] x =
                Noise.gaussian(
                        new float[system.rank() * system.instrument().objectLength()], random);
        Vectors.normalise(x);
        return x;
    }

    /** The start that is chosen, or else the method's usual one. */
    static float[] of(
            StartChoice choice,
            StartChoice.Kind usual,
            Quadratics system,
            RandomGenerator random,
            Progress progress) {
        Instrument instrument = system.instrument();
        float[] b = system.measured();
        float[] x = random(system, random);
        switch (choice.kind() == StartChoice.Kind.AUTO ? usual : choice.kind()) {
            case AUTO, RANDOM -> {
                return x;
            }
            case FILE -> x = given(choice, instrument, system.rank());
            case SPECTRAL -> leading(system, Vectors.product(b, b), x, progress);
            case TRUNCATED ->
                    leading(
                            system,
                            Vectors.of(b.length, i -> b[i] * b[i] <= TRUNCATION ? b[i] * b[i] : 0),
                            x,
                            progress);
            case OPTIMAL ->
                    leading(
                            system,
                            SpectralStart.optimalWeights(instrument, b, system.used()),
                            x,
                            progress);
        }
        Vectors.normalise(x);
        return x;
    }

    private static void leading(Quadratics system, float[] weights, float[] x, Progress progress) {
        int length = system.instrument().objectLength();
        List<float[]> found = new ArrayList<>();
        for (int from = 0; from < x.length; from += length) {
            float[] mode = Arrays.copyOfRange(x, from, from + length);
            SpectralStart.leading(
                    system.instrument(), system.sweep(), weights, found, mode, TOLERANCE, progress);
            Vectors.normalise(mode);
            System.arraycopy(mode, 0, x, from, length);
            found.add(mode);
            if (system.instrument().hasComplexObject()) {
                found.add(
                        Vectors.of(
                                length,
                                i ->
                                        i < length / 2
                                                ? -mode[i + length / 2]
                                                : mode[i - length / 2]));
            }
        }
    }

    private static float[] given(StartChoice choice, Instrument instrument, int rank) {
        NdArray start = Objects.requireNonNull(choice.array());
        if (start.real().length != rank * instrument.pixels()
                || (start.isComplex() && !instrument.hasComplexObject())) {
            throw new BadInputException(
                    "The start is %s%s, but the object is %s.",
                    start.isComplex() ? "complex, " : "",
                    NdArray.describe(start.shape()),
                    NdArray.describe(Axis.shape(instrument.objectAxes())));
        }
        float[] x = new float[rank * instrument.objectLength()];
        for (int mode = 0; mode < rank; mode++) {
            float[] own = start.vector(mode, instrument.pixels());
            System.arraycopy(own, 0, x, mode * instrument.objectLength(), own.length);
        }
        if (!(Vectors.isFinite(x) && Vectors.norm(x) > 0)) {
            throw new BadInputException("The start must be finite, and not zero everywhere.");
        }
        return x;
    }
}
