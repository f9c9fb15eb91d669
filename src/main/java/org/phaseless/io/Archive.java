package org.phaseless.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.NdArray;

/** A file that holds arrays by name. They can be read while it is open. */
public interface Archive extends Closeable {
    /** Reads one array. */
    @FunctionalInterface
    interface Reader {
        NdArray read() throws IOException;
    }

    /**
     * One thing in the file.
     *
     * @param reader null if it is not a dense array of numbers
     */
    record Entry(String name, int[] shape, String type, @Nullable Reader reader) {
        static Entry of(String name, NdArray array, String type) {
            return new Entry(name, array.shape(), type, () -> array);
        }

        String describe() {
            return name + " (" + NdArray.describe(shape) + ")";
        }
    }

    List<Entry> entries() throws IOException;

    /** The array that is meant when none is named, if the format says. */
    default Optional<Reader> main() throws IOException {
        return Optional.empty();
    }

    @Override
    default void close() throws IOException {}
}
