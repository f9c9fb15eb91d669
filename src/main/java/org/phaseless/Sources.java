package org.phaseless;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What an array option's text names: FILE, FILE:dataset, or several of those with commas between
 * them.
 */
public final class Sources {
    /** A file, folder or window, and the array in it; that is empty if none is named. */
    public record Source(String place, String dataset) {
        @Override
        public String toString() {
            return dataset.isEmpty() ? place : place + ":" + dataset;
        }
    }

    private Sources() {}

    /**
     * A name may itself hold colons and commas, so they separate only where what they leave exists.
     */
    public static List<Source> parse(String text, Predicate<String> exists) {
        Optional<Source> whole =
                exists.test(text) ? Optional.of(new Source(text, "")) : Optional.empty();
        List<String> items = Arrays.stream(text.split(",", -1)).map(String::strip).toList();
        if (whole.isEmpty()
                && items.size() > 1
                && items.stream().anyMatch(item -> one(item, exists).isPresent())) {
            return items.stream()
                    .map(item -> one(item, exists).orElse(new Source(item, "")))
                    .toList();
        }
        return List.of(whole.or(() -> one(text, exists)).orElse(new Source(text, "")));
    }

    private static Optional<Source> one(String text, Predicate<String> exists) {
        for (int end = text.length(); end > 0; end = text.lastIndexOf(':', end - 1)) {
            if (exists.test(text.substring(0, end))) {
                return Optional.of(
                        new Source(
                                text.substring(0, end),
                                text.substring(Math.min(end + 1, text.length()))));
            }
        }
        return Optional.empty();
    }

    /** The same text, with each relative path starting at the folder. */
    public static String from(File folder, String text) {
        UnaryOperator<String> resolve =
                name -> new File(name).isAbsolute() ? name : new File(folder, name).getPath();
        return parse(text, name -> new File(resolve.apply(name)).exists()).stream()
                .map(source -> new Source(resolve.apply(source.place), source.dataset).toString())
                .collect(Collectors.joining(","));
    }
}
