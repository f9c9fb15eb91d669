package org.phaseless.api;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.phaseless.io.OutputFiles;

/**
 * What a reconstruction did, and how far to trust it.
 *
 * @param seconds all the work between reading the inputs and writing the result
 * @param engine java or tensorflow
 * @param device where the generator really ran: cpu or gpu
 * @param scale whether the result has its true scale, in a sentence
 * @param settings every value that was used, but for inputs and outputs; it is a settings file
 */
public record Report(
        int formatVersion,
        double seconds,
        String engine,
        String device,
        String deviceReason,
        String scale,
        Map<String, Object> settings,
        List<Assessment> images) {
    static final int VERSION = 1;

    /** The assessment of the image that is least to be trusted. */
    public Assessment worst() {
        return Collections.max(
                images,
                Comparator.comparing(Assessment::verdict)
                        .thenComparingDouble(Assessment::expectedError));
    }

    /**
     * For a result to carry: its verdicts, and the settings that made it. Nothing in it differs
     * from run to run.
     */
    String toNote() {
        Map<String, Object> kept = new TreeMap<>(settings);
        kept.remove("threads");
        kept.computeIfPresent("load-instrument", (_, path) -> new File(path.toString()).getName());
        return new GsonBuilder()
                .disableHtmlEscaping()
                .setPrettyPrinting()
                .create()
                .toJson(
                        new TreeMap<>(
                                Map.of(
                                        "settings",
                                        kept,
                                        "verdicts",
                                        images.stream()
                                                .map(image -> image.verdict().toString())
                                                .toList())));
    }

    void addTo(OutputFiles files, @Nullable Path file) {
        if (file != null) {
            files.add(file, path -> Files.writeString(path, toJson()));
        }
    }

    public String toJson() {
        JsonSerializer<Verdict> asWord = (verdict, _, _) -> new JsonPrimitive(verdict.toString());
        return new GsonBuilder()
                        .registerTypeAdapter(Verdict.class, asWord)
                        .serializeNulls()
                        .disableHtmlEscaping()
                        .setPrettyPrinting()
                        .create()
                        .toJson(this)
                + "\n";
    }
}
