package org.phaseless.io;
import org.phaseless.BadInputException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.phaseless.image.NdArray;
import java.nio.file.Path;

/** A refined instrument on disk: a .npz of named arrays, with its format's version. */
public final class InstrumentFiles {
    private static final String VERSION_KEY = "phaseless-instrument-version";
    private static final int VERSION = 1;

    private InstrumentFiles() {}

    public static Map<String, NdArray> read(Path file) {
        Map<String, NdArray> arrays = ArrayFiles.open(file, archive -> {
            Map<String, NdArray> all = new LinkedHashMap<>();
            for (Archive.Entry entry : archive.entries()) {
                if (entry.reader() != null) {
                    all.put(entry.name(), entry.reader().read());
                }
            }
            return all;
        });
        NdArray version = arrays.remove(VERSION_KEY);
        if (version == null || version.real()[0] != VERSION) {
            throw new BadInputException("The file '%s' is not a saved instrument of version %d, which this release of Phaseless reads.", file, VERSION);
        }
        return arrays;
    }

    public static OutputFiles.Content of(Map<String, NdArray> arrays) {
        Map<String, NdArray> all = new LinkedHashMap<>(arrays);
        all.put(VERSION_KEY, NdArray.of(new float[] {VERSION}));
        return path -> Npz.write(all, path);
    }
}
