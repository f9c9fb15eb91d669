package org.phaseless.method;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.phaseless.instrument.Instrument;
import org.phaseless.prior.Generator;
import org.phaseless.prior.ObjectKind;

/** What all the images of a job share. The kind of object has been resolved, so is not AUTO. */
public record Problem(
        Instrument instrument, ObjectKind kind, @Nullable Generator generator, long seed) {
    /** The random numbers for one purpose. Every image gets the same ones. */
    SplittableRandom random(String purpose, int index) {
        return new SplittableRandom(
                new SplittableRandom(seed).nextLong() + ((long) purpose.hashCode() << 32) + index);
    }
}
