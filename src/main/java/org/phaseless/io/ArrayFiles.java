package org.phaseless.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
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
            throw new BadInputException(Files.isDirectory(file) ? "'%s' is a folder, where a file is needed." : "The file '%s' does not exist.", file);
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
            String cause = e instanceof EOFException ? "it ends early" : e instanceof java.nio.file.AccessDeniedException ? "permission is denied" : e.getMessage();
            throw new BadInputException("The file '%s' cannot be read: %s.", file, cause);
        }
        throw new BadInputException("The file '%s' is of no known type: Phaseless reads .tif, .npy, .png, .jpg and IDX files.", file);
    }

    /** The content for a file of this name. A name that says no writable format is refused. */
    public static Function<NdArray, OutputFiles.Content> writerFor(Path file) {
        String name = lowerName(file);
        if (name.endsWith(".npy")) {
            return array -> target -> Npy.write(array, target);
        }
        if (TIFF.matcher(name).matches()) {
            return array -> target -> ImageFiles.writeTiff(array, target);
        }
        throw new BadInputException("The output '%s' must end in .tif or .npy.", file);
    }

    private static String lowerName(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }
}
