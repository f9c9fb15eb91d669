package org.phaseless.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;

/** Reads and writes arrays in the format that a file's name says. */
public final class ArrayFiles {
    private static final Pattern TIFF = Pattern.compile(".*\\.tiff?");
    private static final Pattern PICTURE = Pattern.compile(".*\\.(png|jpe?g)");
    private static final Pattern IDX = Pattern.compile(".*(idx\\d?-ubyte|\\.idx\\d?)(\\.gz)?");

    private ArrayFiles() {}

    public static NdArray read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(
                    Files.isDirectory(file)
                            ? "'%s' is a folder, where a file is needed."
                            : "The file '%s' does not exist.",
                    file);
        }
        String name = lowerName(file);
        try {
            if (name.endsWith(".npy")) {
                return Npy.read(file);
            } else if (TIFF.matcher(name).matches()) {
                return ImageFiles.readTiff(file);
            } else if (PICTURE.matcher(name).matches()) {
                return ImageFiles.readPicture(file);
            } else if (IDX.matcher(name).matches()) {
                return Idx.read(file);
            }
        } catch (IOException e) {
            String cause =
                    e instanceof EOFException
                            ? "it ends early"
                            : e instanceof AccessDeniedException
                                    ? "permission is denied"
                                    : e.getMessage();
            throw new BadInputException("The file '%s' cannot be read: %s.", file, cause);
        }
        throw new BadInputException(
                "The file '%s' is of no known type: Phaseless reads .tif, .npy, .png, .jpg and IDX"
                        + " files.",
                file);
    }

    static void checkWritable(Path file) {
        if (!lowerName(file).endsWith(".npy") && !TIFF.matcher(lowerName(file)).matches()) {
            throw new BadInputException("The output '%s' must end in .tif or .npy.", file);
        }
    }

    /** Writes a draft in the format that the file's final name says. */
    static void write(NdArray array, Path file, Path draft) throws IOException {
        if (TIFF.matcher(lowerName(file)).matches()) {
            ImageFiles.writeTiff(array, draft);
        } else {
            Npy.write(array, draft);
        }
    }

    private static String lowerName(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }
}
