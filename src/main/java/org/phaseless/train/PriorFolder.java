package org.phaseless.train;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;
import org.phaseless.io.VersionedArrays;
import org.phaseless.prior.PriorCard;

/** The folder that a training writes, again and again, and each time as a whole. */
public final class PriorFolder {
    private static final String STATE = "training.npz";
    private static final int VERSION = 1;

    /**
     * What a training needs to go on.
     *
     * @param done its share of the budget
     * @param loss the best so far, on the validation images
     */
    record State(double done, long steps, double loss, List<float[]> latest, List<float[]> best) {}

    private final Path path;
    private final boolean resuming;
    private boolean replacing;

    /** Claims the folder, so that a clash is found before the work. */
    public PriorFolder(Path path, boolean overwrite, boolean resume) {
        this.path = path;
        resuming = resume;
        replacing = overwrite || resume;
        if (resume != Files.exists(path.resolve(STATE)) && (resume || !overwrite)) {
            throw new BadInputException(
                    resume
                            ? "'%s' holds no unfinished training to resume."
                            : "'%s' holds an unfinished training; give the option 'resume' to go"
                                    + " on, or 'overwrite'.",
                    path);
        }
        new OutputFiles(replacing).reserveFolder(path, PriorCard.FILE);
    }

    Path path() {
        return path;
    }

    Optional<State> resumed() {
        if (!resuming) {
            return Optional.empty();
        }
        Map<String, NdArray> arrays =
                VersionedArrays.read(path.resolve(STATE), "training", VERSION);
        Function<String, List<float[]>> weights =
                prefix ->
                        arrays.entrySet().stream()
                                .filter(entry -> entry.getKey().startsWith(prefix))
                                .map(entry -> entry.getValue().real())
                                .toList();
        float[] numbers =
                weights.apply("progress").stream()
                        .filter(values -> values.length == 3)
                        .findFirst()
                        .orElseThrow(() ->
                                new BadInputException("'%s' is damaged.", path.resolve(STATE)));
        return Optional.of(
                new State(
                        numbers[0],
                        (long) numbers[1],
                        numbers[2],
                        weights.apply("latest"),
                        weights.apply("best")));
    }

    /** Without a state, the training is finished. */
    void save(OutputFiles.Content model, PriorCard card, @Nullable State state) {
        OutputFiles files = new OutputFiles(replacing);
        files.add(
                path,
                draft -> {
                    model.writeTo(draft);
                    card.writeInto(draft);
                    if (state != null) {
                        Map<String, NdArray> arrays =
                                new LinkedHashMap<>(
                                        Map.of(
                                                "progress",
                                                NdArray.of(
                                                        new float[] {
                                                            (float) state.done,
                                                            (float) state.steps,
                                                            (float) state.loss
                                                        },
                                                        3)));
                        state.latest.forEach(values ->
                                arrays.put(
                                        "latest" + arrays.size(),
                                        NdArray.of(values, values.length)));
                        state.best.forEach(values ->
                                arrays.put(
                                        "best" + arrays.size(), NdArray.of(values, values.length)));
                        VersionedArrays.of(arrays, "training", VERSION)
                                .writeTo(draft.resolve(STATE));
                    }
                });
        files.write();
        replacing = true;
    }
}
