package org.phaseless.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.phaseless.BadInputException;

/** Lists a folder's images in natural order, so that frame2 comes before frame10. */
public final class ImageFolders {
    private ImageFolders() {}

    /** The folder's TIFF, PNG, JPEG and .npy files, of which there must be some. */
    public static List<Path> list(Path folder, boolean withSubfolders) {
        List<Path> images =
                arrays(folder, withSubfolders).stream()
                        .filter(file ->
                                ArrayFiles.isImage(file)
                                        || ArrayFiles.lowerName(file).endsWith(".npy"))
                        .toList();
        if (images.isEmpty()) {
            throw new BadInputException(
                    "The folder '%s' holds no .tif, .png, .jpg or .npy file.", folder);
        }
        return images;
    }

    /** The files of any format that holds arrays. Hidden ones are left out. */
    public static List<Path> arrays(Path folder, boolean withSubfolders) {
        try (Stream<Path> tree =
                Files.walk(
                        folder,
                        withSubfolders ? Integer.MAX_VALUE : 1,
                        FileVisitOption.FOLLOW_LINKS)) {
            return tree.filter(file ->
                            ArrayFiles.holdsArrays(file)
                                    && !Files.isDirectory(file)
                                    && !("/" + folder.relativize(file))
                                            .replace('\\', '/')
                                            .contains("/."))
                    .map(file -> Map.entry(key(folder.relativize(file).toString()), file))
                    .sorted(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(
                    "The folder '%s' cannot be listed: %s.", folder, e.getMessage());
        }
    }

    private static String key(String name) {
        return Pattern.compile("\\d+")
                        .matcher(name.toLowerCase(Locale.ROOT))
                        .replaceAll(number ->
                                "0".repeat(Math.max(0, 24 - number.group().length()))
                                        + number.group())
                + "\0"
                + name;
    }
}
