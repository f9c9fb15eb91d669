package org.phaseless.instrument;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.option.Length;

/** An instrument as the user describes it. The permits clause is the catalog of instruments. */
public sealed interface InstrumentSetup
        permits MatrixSetup, CodedSetup, FocusSetup, FpmSetup, PtychoSetup, FourierSetup {
    /** Whether the object is complex unless the user or a generator says otherwise. */
    default boolean prefersComplexObject() {
        return true;
    }

    /** How many trailing axes of an image to simulate from are one object. */
    default int objectRank(NdArray image) {
        return Math.min(2, image.rank());
    }

    /** In vacuum, if it is known. */
    default Optional<Length> wavelength(Scene scene) {
        return Optional.empty();
    }

    /** Images of the empty field, if there are any to divide by. */
    default @Nullable NdArray background() {
        return null;
    }

    /** Builds the instrument, or says why it does not fit the scene. */
    Instrument build(Scene scene);

    /**
     * Refuses an object that this instrument cannot determine, however many measurements it makes.
     */
    default void checkRecoverable(boolean complexObject) {}

    /** For a simulation: this setup with a random operator, if it has none. */
    default Drawn completeAtRandom(
            List<Axis> object, boolean complexObject, RandomGenerator random) {
        return new Drawn(this, Map.of());
    }

    /** A complete setup, and the arrays that were drawn for it, by option name. */
    record Drawn(InstrumentSetup setup, Map<String, NdArray> arrays) {}
}
