package org.phaseless.instrument;

import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;

/** An instrument as the user describes it. The permits clause is the catalog of instruments. */
public sealed interface InstrumentSetup permits MatrixSetup, CodedSetup {
    /** Whether the object is complex unless the user or a generator says otherwise. */
    boolean prefersComplexObject();

    /** How many trailing axes of an image to simulate from are one object. */
    int objectRank(NdArray image);

    /**
     * Builds the instrument, or says why it does not fit the object.
     *
     * @param object the object's axes, if an option, a generator or an image has fixed them
     */
    Instrument build(@Nullable List<Axis> object, boolean complexObject);

    /**
     * Refuses an object that this instrument cannot determine, however many measurements it makes.
     */
    default void checkRecoverable(boolean complexObject) {}

    /** For a simulation: this setup with a random operator, if it has none. */
    Drawn completeAtRandom(List<Axis> object, boolean complexObject, RandomGenerator random);

    /** A complete setup, and the arrays that were drawn for it, by option name. */
    record Drawn(InstrumentSetup setup, Map<String, NdArray> arrays) {}
}
