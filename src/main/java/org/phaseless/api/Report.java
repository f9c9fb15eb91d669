package org.phaseless.api;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.phaseless.io.OutputFiles;
import java.nio.file.Path;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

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

    void addTo(OutputFiles files, @Nullable Path file) { if (file != null) { files.add(file, path -> Files.writeString(path, toJson())); } }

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
