package org.phaseless.method;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.detector.CameraCurve;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.OpticalInstrument;
import org.phaseless.joint.Goal;
import org.phaseless.option.Schema;
import org.phaseless.prior.Generator;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Prior;

/**
 * What all the images of a job share. The kind of object has been resolved, so is not AUTO.
 *
 * @param fixedGeometry whether the instrument is to stay as given
 * @param curve the camera's, from a saved instrument
 */
public record Problem(
        Instrument instrument,
        ObjectKind kind,
        Prior prior,
        Search search,
        long seed,
        boolean fixedGeometry,
        @Nullable CameraCurve curve) {
    /** The random numbers for one purpose. Every image gets the same ones. */
    SplittableRandom random(String purpose, int index) {
        return new SplittableRandom(
                new SplittableRandom(seed).nextLong() + ((long) purpose.hashCode() << 32) + index);
    }

    public @Nullable Generator generator() {
        return prior.generator();
    }

    Problem with(Prior other) {
        return new Problem(instrument, kind, other, search, seed, fixedGeometry, curve);
    }

    /** Refuses a method that needs a generator of real objects, if there is none. */
    Generator needGenerator(Method method) {
        Generator generator = generator();
        String key = "'" + Schema.key(method.getClass()) + "'";
        if (generator == null || kind.isComplex()) {
            throw new BadInputException(
                    "The method %s needs a generator of real objects of one size; give the option"
                            + " 'prior', such as digits or a SavedModel's folder.",
                    key);
        }
        search.refuse(key, false);
        return generator;
    }

    /** The geometry, if the instrument is an optical one. */
    public @Nullable Microscope microscope() {
        return instrument instanceof OpticalInstrument optical ? optical.microscope() : null;
    }

    Goal goal(int iterations, double tolerance, Progress progress) {
        return new Goal(
                kind,
                prior,
                iterations,
                tolerance,
                fixedGeometry,
                progress::reach,
                progress.monitor());
    }
}
