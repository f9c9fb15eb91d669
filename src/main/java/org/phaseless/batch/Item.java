package org.phaseless.batch;

import java.io.Serializable;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.io.ImageFolders;

/**
 * One input of a batch. Paths are text, so that it can be sent to another machine.
 *
 * @param name its path inside the input folder, for people to read
 * @param stem the same without its ending, which names its output
 * @param index which image of a series it is; -1 for a whole file
 * @param background the file of its own background; empty if it has none
 */
public record Item(String name, String stem, String file, int index, String background)
        implements Serializable {
    private static final Pattern BACKGROUND = Pattern.compile("(?i)(.*)[-_](background|bg)");

    static String stemOf(String name) {
        return name.replaceFirst("(?i)(\\.ome)?\\.\\w+$", "");
    }

    /**
     * A folder's files that match the filter. STEM-background.ext is the background of STEM.ext,
     * and no input.
     */
    public static List<Item> inFolder(Path folder, String filter, boolean subfolders, Path output) {
        PathMatcher matcher;
        try {
            matcher = folder.getFileSystem().getPathMatcher("glob:" + filter);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "The option 'filter' must be a pattern such as *.tif, not '%s'.", filter);
        }
        List<Path> files =
                ImageFolders.arrays(folder, subfolders).stream()
                        .filter(file -> !file.startsWith(output))
                        .toList();
        Function<Path, String> stem = file -> stemOf(folder.relativize(file).toString());
        Set<String> stems = files.stream().map(stem).collect(Collectors.toSet());
        Map<String, Path> backgrounds = new HashMap<>();
        files.forEach(file ->
                Optional.of(BACKGROUND.matcher(stem.apply(file)))
                        .filter(name -> name.matches() && stems.contains(name.group(1)))
                        .ifPresent(name -> backgrounds.put(name.group(1), file)));
        Set<Path> notInputs = Set.copyOf(backgrounds.values());
        List<Item> items =
                files.stream()
                        .filter(file ->
                                !notInputs.contains(file) && matcher.matches(file.getFileName()))
                        .map(file ->
                                new Item(
                                        folder.relativize(file).toString(),
                                        stem.apply(file),
                                        file.toString(),
                                        -1,
                                        Objects.toString(backgrounds.get(stem.apply(file)), "")))
                        .toList();
        Map<String, Item> seen = new HashMap<>();
        for (Item item : items) {
            // Some file systems do not tell capitals from small letters.
            Item other = seen.put(item.stem.toLowerCase(Locale.ROOT), item);
            if (other != null) {
                throw new BadInputException(
                        "'%s' and '%s' would both be written as '%s.tif'; rename one, or give the"
                                + " option 'filter'.",
                        other.name, item.name, item.stem);
            }
        }
        if (items.isEmpty()) {
            throw new BadInputException(
                    "The folder '%s' holds no file of arrays that matches '%s'.", folder, filter);
        }
        return items;
    }

    /** The images along the first axis of one file. */
    public static List<Item> ofSeries(Path file, int count) {
        String name = String.valueOf(file.getFileName());
        return IntStream.range(0, count)
                .mapToObj(i ->
                        new Item(
                                name + " #" + (i + 1),
                                String.format(Locale.ROOT, "%s-%05d", stemOf(name), i + 1),
                                file.toString(),
                                i,
                                ""))
                .toList();
    }
}
