package org.phaseless.io;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Memory;
import org.phaseless.Sources;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.math.Parallel;
import org.phaseless.option.Values;

/** Reads and writes arrays in the format that a file's name says. */
public final class ArrayFiles {
    private static final Pattern TIFF = Pattern.compile(".*\\.tiff?");
    private static final Pattern PICTURE = Pattern.compile(".*\\.(png|jpe?g)");
    private static final Pattern IDX = Pattern.compile(".*(idx\\d?-ubyte|\\.idx\\d?)(\\.gz)?");
    private static final Pattern HDF5 = Pattern.compile(".*\\.(h5|hdf5?|he5|cxi|nxs)");
    private static final Pattern TABLE = Pattern.compile(".*\\.(csv|tsv|txt)");
    private static final int MOST_LISTED = 20;

    /** What is done with an open file. */
    @FunctionalInterface
    public interface Use<T extends @Nullable Object> {
        T of(Archive archive) throws IOException;
    }

    private ArrayFiles() {}

    /** Reads FILE, FILE:dataset or a folder, or stacks several that commas separate. */
    public static NdArray read(String text) {
        List<Sources.Source> sources = Sources.parse(text, name -> new File(name).exists());
        return NdArray.join(
                sources.stream()
                        .map(source -> read(Values.path("file", source.place()), source.dataset()))
                        .toList(),
                sources.stream().map(Object::toString).toList());
    }

    public static NdArray read(Path file) {
        return read(file, "");
    }

    /** The dataset is empty where the file leaves no choice. */
    public static NdArray read(Path file, String dataset) {
        if (Files.isDirectory(file)) {
            List<Path> images = ImageFolders.list(file, false);
            return NdArray.join(
                    Parallel.map(images, image -> read(image, dataset)),
                    images.stream().map(Path::toString).toList());
        }
        return open(
                file,
                archive ->
                        (dataset.isEmpty() ? archive.main() : Optional.<Archive.Reader>empty())
                                .orElse(() ->
                                        pick(
                                                        file,
                                                        archive.entries(),
                                                        dataset.replaceFirst("^/", ""))
                                                .read())
                                .read());
    }

    private static Archive.Reader pick(Path file, List<Archive.Entry> all, String name) {
        List<Archive.Entry> numeric = all.stream().filter(entry -> entry.reader() != null).toList();
        List<Archive.Entry> meant =
                name.isEmpty()
                        ? numeric.stream()
                                .filter(entry ->
                                        numeric.size() == 1
                                                || Arrays.stream(entry.shape())
                                                        .anyMatch(length -> length > 1))
                                .toList()
                        : Stream.<Predicate<String>>of(
                                        name::equals,
                                        other ->
                                                other.equalsIgnoreCase(name)
                                                        || other.replace('/', '.').equals(name))
                                .map(test ->
                                        all.stream()
                                                .filter(entry -> test.test(entry.name()))
                                                .toList())
                                .filter(found -> !found.isEmpty())
                                .findFirst()
                                .orElse(List.of());
        if (meant.size() == 1 || (all.size() == 1 && name.isEmpty())) {
            Archive.Entry entry = meant.isEmpty() ? all.getFirst() : meant.getFirst();
            if (entry.reader() != null) {
                Memory.require("The array in '" + file + "'", NdArray.size(entry.shape()));
            }
            return Optional.ofNullable(entry.reader())
                    .orElseThrow(() ->
                            new BadInputException(
                                    "In the file '%s', '%s' is not a dense array of numbers (%s).",
                                    file, entry.name(), entry.type()));
        }
        String list =
                numeric.stream()
                                .limit(MOST_LISTED)
                                .map(Archive.Entry::describe)
                                .collect(Collectors.joining(", "))
                        + (numeric.size() > MOST_LISTED ? " and more, which 'inspect' lists" : "");
        throw numeric.isEmpty()
                ? new BadInputException("The file '%s' holds no array of numbers.", file)
                : name.isEmpty()
                        ? new BadInputException(
                                "The file '%s' holds several arrays, so name one as FILE:NAME: %s.",
                                file, list)
                        : new BadInputException(
                                "The file '%s' has no array '%s', only %s.", file, name, list);
    }

    /** Opens a file for one use, and names the file in any failure. */
    public static <T extends @Nullable Object> T open(Path file, Use<T> use) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException("The file '%s' does not exist.", file);
        }
        try (Archive archive = archive(file)) {
            return use.of(archive);
        } catch (BadInputException | CancellationException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The libraries of other formats fail on damaged files with all kinds of exceptions.
            String cause =
                    e instanceof EOFException
                            ? "it ends early"
                            : e instanceof AccessDeniedException
                                    ? "permission is denied"
                                    : e instanceof IOException
                                            ? e.getMessage()
                                            : "it is damaged, or uses a feature that is not"
                                                    + " supported ("
                                                    + e.getMessage()
                                                    + ")";
            throw new BadInputException(
                    "The file '%s' cannot be read: %s.",
                    file, String.valueOf(cause).replaceAll("\\s+", " "));
        }
    }

    private static Archive archive(Path file) throws IOException {
        String name = lowerName(file);
        if (name.endsWith(".npy")) {
            return () -> List.of(Npy.entry("", () -> Files.newInputStream(file), Files.size(file)));
        } else if (name.endsWith(".npz")) {
            return new Npz(file);
        } else if (HDF5.matcher(name).matches()) {
            return new Hdf5(file, false);
        } else if (name.endsWith(".mat")) {
            try (InputStream in = Files.newInputStream(file)) {
                return new String(in.readNBytes(10), StandardCharsets.ISO_8859_1)
                                .equals("MATLAB 7.3")
                        ? new Hdf5(file, true)
                        : new Mat5(file);
            }
        } else if (TABLE.matcher(name).matches()) {
            return Table.read(file).asArchive();
        } else if (isImage(file) || IDX.matcher(name).matches()) {
            return () ->
                    List.of(
                            Archive.Entry.of(
                                    "",
                                    TIFF.matcher(name).matches()
                                            ? ImageFiles.readTiff(file)
                                            : isImage(file)
                                                    ? ImageFiles.readPicture(file)
                                                    : Idx.read(file),
                                    "image"));
        }
        throw new BadInputException(
                "The file '%s' is of no known type: Phaseless reads .tif, .png, .jpg, .npy, .npz,"
                        + " .mat, .h5, .cxi, .csv and IDX files.",
                file);
    }

    static boolean isImage(Path file) {
        return TIFF.matcher(lowerName(file)).matches()
                || PICTURE.matcher(lowerName(file)).matches();
    }

    /** Whether the name is that of a file of arrays, tables aside. */
    static boolean holdsArrays(Path file) {
        return isImage(file)
                || lowerName(file).matches(".*\\.(np[yz]|mat)")
                || HDF5.matcher(lowerName(file)).matches();
    }

    static void checkWritable(Path file) {
        if (!lowerName(file).endsWith(".npy") && !TIFF.matcher(lowerName(file)).matches()) {
            throw new BadInputException("The output '%s' must end in .tif or .npy.", file);
        }
    }

    /** Writes a draft in the format that the file's final name says. */
    static void write(NdArray array, Path file, Path draft) throws IOException {
        String name = lowerName(file);
        if (name.endsWith(".png")) {
            ImageIO.write(
                    Plots.isPlot(array)
                            ? Plots.draw("", array).getProcessor().getBufferedImage()
                            : Hyperstacks.picture(array).getBufferedImage(),
                    "png",
                    draft.toFile());
        } else if (name.endsWith(".csv")) {
            Table.write(Plots.rows(array), draft);
        } else if (TIFF.matcher(name).matches()) {
            ImageFiles.writeTiff(array, draft);
        } else {
            try (OutputStream out = Files.newOutputStream(draft)) {
                Npy.write(array, out);
            }
        }
    }

    static String lowerName(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }
}
