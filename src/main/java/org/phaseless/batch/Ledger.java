package org.phaseless.batch;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Folders;

/**
 * What a batch remembers, in a hidden folder beside its outputs: for each input, a fingerprint of
 * all that went into its result. An output is claimed before it appears, so that one which is not
 * claimed is known to be someone else's.
 */
public record Ledger(Path output) {
    private static final int VERSION = 1;

    /** The row is null while the output is only claimed. */
    private record Entry(int formatVersion, String fingerprint, @Nullable Row row) {}

    /** Writes a file into a folder of drafts, and returns what is to be remembered of it. */
    @FunctionalInterface
    public interface Work {
        Row writeTo(Path draft);
    }

    public Path folder() {
        return output.resolve(".phaseless");
    }

    private Path entryOf(Item item) {
        return folder().resolve(Fingerprints.ofText(item.stem()) + ".json");
    }

    private Path resultOf(Item item) {
        return output.resolve(item.stem() + ".tif");
    }

    private Optional<Entry> read(Item item) {
        try {
            Entry entry = new Gson().fromJson(Files.readString(entryOf(item)), Entry.class);
            if (entry != null && entry.formatVersion > VERSION) {
                throw new BadInputException(
                        "'%s' was written by a later release of Phaseless.", entryOf(item));
            }
            return Optional.ofNullable(entry);
        } catch (IOException | JsonParseException _) {
            return Optional.empty();
        }
    }

    /** The row of a result that is there, if its fingerprint passes the test. */
    public Optional<Row> finished(Item item, Predicate<String> current) {
        return read(item)
                .filter(entry -> Files.exists(resultOf(item)) && current.test(entry.fingerprint))
                .map(Entry::row);
    }

    public void checkNotForeign(Item item) {
        if (Files.exists(resultOf(item)) && read(item).isEmpty()) {
            throw new BadInputException(
                    "The output '%s' exists, and is not from this batch; choose another folder, or"
                            + " give the option 'overwrite'.",
                    resultOf(item));
        }
    }

    /**
     * Makes an input's result. If that fails, an outdated result is gone, and nothing partial is
     * left.
     */
    public Row redo(Item item, String fingerprint, Work work) throws IOException {
        Path drafts = drafts(Fingerprints.ofText(item.stem()));
        try {
            write(item, new Entry(VERSION, fingerprint, null), drafts);
            Files.deleteIfExists(resultOf(item));
            Row row = work.writeTo(drafts.resolve("result.tif"));
            Files.createDirectories(resultOf(item).resolveSibling(""));
            Files.move(
                    drafts.resolve("result.tif"), resultOf(item), StandardCopyOption.ATOMIC_MOVE);
            write(item, new Entry(VERSION, fingerprint, row), drafts);
            return row;
        } finally {
            Folders.delete(drafts);
        }
    }

    /** An empty folder of this name. What a killed run has left in it is removed. */
    public Path drafts(String name) throws IOException {
        Folders.delete(folder().resolve(name));
        return Files.createDirectories(folder().resolve(name));
    }

    /** Removes what a run left that was killed just after it had finished an input. */
    public void tidy(Item item) throws IOException {
        Folders.delete(folder().resolve(Fingerprints.ofText(item.stem())));
    }

    private void write(Item item, Entry entry, Path drafts) throws IOException {
        Files.move(
                Files.writeString(drafts.resolve("entry"), new Gson().toJson(entry)),
                entryOf(item),
                StandardCopyOption.ATOMIC_MOVE);
    }
}
