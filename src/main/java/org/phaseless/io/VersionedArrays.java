package org.phaseless.io;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;

/**
 * One of Phaseless's own files: a .npz of named arrays, with the name and the version of its
 * format.
 */
public final class VersionedArrays {
    private VersionedArrays() {}

    private static String key(String format) {
        return "phaseless-" + format + "-version";
    }

    public static Map<String, NdArray> read(Path file, String format, int version) {
        Map<String, NdArray> arrays =
                ArrayFiles.open(
                        file,
                        archive -> {
                            Map<String, NdArray> all = new LinkedHashMap<>();
                            for (Archive.Entry entry : archive.entries()) {
                                if (entry.reader() != null) {
                                    all.put(entry.name(), entry.reader().read());
                                }
                            }
                            return all;
                        });
        NdArray stored = arrays.remove(key(format));
        if (stored == null || stored.real()[0] != version) {
            throw new BadInputException(
                    "The file '%s' is not a saved %s of version %d, which this release of Phaseless"
                            + " reads.",
                    file, format, version);
        }
        return arrays;
    }

    public static OutputFiles.Content of(Map<String, NdArray> arrays, String format, int version) {
        Map<String, NdArray> all = new LinkedHashMap<>(arrays);
        all.put(key(format), NdArray.of(new float[] {version}));
        return path -> Npz.write(all, path);
    }
}
