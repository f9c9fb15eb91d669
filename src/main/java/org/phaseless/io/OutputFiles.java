package org.phaseless.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Folders;
import org.phaseless.image.NdArray;

/**
 * Writes a job's files: each appears whole or not at all, none appears until all are written, and
 * nothing is replaced unless that was asked for.
 */
public final class OutputFiles {
    /** Writes a file, or a folder, at a path that does not exist yet. */
    @FunctionalInterface
    public interface Content {
        void writeTo(Path path) throws IOException;
    }

    private final boolean overwrite;
    private final Map<Path, Content> contents = new LinkedHashMap<>();
    private final Set<Path> reserved = new HashSet<>();

    public OutputFiles(boolean overwrite) {
        this.overwrite = overwrite;
    }

    /** Checks, before any work is done, that a file can be written here. */
    public void reserveFile(Path path) {
        if (Files.isDirectory(path)) {
            throw new BadInputException(
                    "The output '%s' is a folder, where a file's name is needed.", path);
        }
        reserve(path);
    }

    /** The same for an array's file, if one is wanted. Its name must say a format. */
    public void reserveArray(@Nullable Path path) {
        if (path != null) {
            ArrayFiles.checkWritable(path);
            reserveFile(path);
        }
    }

    /** The same for a file whose name must end in one of these ways. */
    public void reserveFile(@Nullable Path path, String... endings) {
        if (path != null) {
            if (Arrays.stream(endings).noneMatch(ArrayFiles.lowerName(path)::endsWith)) {
                throw new BadInputException(
                        "The output '%s' must end in %s.", path, String.join(" or ", endings));
            }
            reserveFile(path);
        }
    }

    /**
     * The same for a folder. One that exists is replaced only if it is empty or holds the marker.
     */
    public void reserveFolder(Path path, String marker) {
        String[] entries = path.toFile().list();
        boolean empty = entries != null && entries.length == 0;
        if (Files.exists(path) && !empty && !Files.exists(path.resolve(marker))) {
            throw new BadInputException(
                    "The output '%s' exists and has no %s, so it is never replaced; name a new"
                            + " folder.",
                    path, marker);
        }
        if (!empty) {
            reserve(path);
        }
    }

    private void reserve(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        if (!reserved.add(absolute)) {
            throw new BadInputException("Two outputs have the same name, '%s'.", path);
        }
        if (!overwrite && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInputException(
                    "The output '%s' exists; choose another name, or give the option 'overwrite'.",
                    path);
        }
        Path folder = absolute.getParent();
        while (folder != null && !Files.exists(folder)) {
            folder = folder.getParent();
        }
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new BadInputException(
                    "The output '%s' cannot be written, as '%s' is not a writable folder.",
                    path, folder);
        }
    }

    public void add(Path path, Content content) {
        contents.put(path.toAbsolutePath().normalize(), content);
    }

    /** Adds an array, if it has a file. */
    public void addArray(@Nullable Path path, @Nullable NdArray array) {
        if (path != null && array != null) {
            add(path, draft -> ArrayFiles.write(array, path, draft));
        }
    }

    /** STEM-NAME.EXT, for the file STEM.EXT. */
    public static Path beside(Path path, String name) {
        return path.resolveSibling(
                String.valueOf(path.getFileName()).replaceFirst("\\.\\w+$", "-" + name + "$0"));
    }

    /** Adds arrays as STEM-NAME.EXT beside the file STEM.EXT, and returns a sentence on each. */
    public List<String> addBeside(Path path, Map<String, NdArray> arrays) {
        List<String> notes = new ArrayList<>();
        arrays.forEach((name, array) -> {
            Path sibling = beside(path, name);
            reserveArray(sibling);
            addArray(sibling, array);
            notes.add("Wrote the " + name + " to " + sibling + ".");
        });
        return notes;
    }

    public void write() {
        Map<Path, Path> drafts = new LinkedHashMap<>();
        contents.keySet().forEach(target -> drafts.put(target, hiddenSibling(target)));
        try {
            try {
                for (Map.Entry<Path, Path> draft : drafts.entrySet()) {
                    Files.createDirectories(Objects.requireNonNull(draft.getKey().getParent()));
                    Objects.requireNonNull(contents.get(draft.getKey())).writeTo(draft.getValue());
                }
                for (Map.Entry<Path, Path> draft : drafts.entrySet()) {
                    publish(draft.getValue(), draft.getKey());
                }
            } finally {
                for (Path draft : drafts.values()) {
                    Folders.delete(draft);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The output could not be written: " + e.getMessage() + ".", e);
        }
    }

    private void publish(Path draft, Path target) throws IOException {
        if (Files.isDirectory(draft) && Files.isDirectory(target)) {
            Path old = hiddenSibling(target);
            if (overwrite) {
                Files.move(target, old);
            } else {
                Files.delete(target); // Succeeds only if it is still empty.
            }
            Files.move(draft, target);
            Folders.delete(old);
        } else if (overwrite) {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } else {
            Files.move(draft, target);
        }
    }

    private static Path hiddenSibling(Path target) {
        return target.resolveSibling(
                ".phaseless-"
                        + Long.toHexString(
                                new SplittableRandom().nextLong() ^ ProcessHandle.current().pid()));
    }
}
