package org.phaseless.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Microscope;
import org.phaseless.io.OutputFiles;
import org.phaseless.io.VersionedArrays;
import org.phaseless.method.Problem;
import org.phaseless.option.Option;

/** Whether an optical instrument is refined, and where the refined one is kept. */
public record GeometryOptions(
        @Option(
                        help =
                                "Keep the distances, LEDs, pupil, positions and probe as they are"
                                        + " given",
                        initial = "false",
                        advanced = true)
                boolean fixedGeometry,
        @Option(
                        help =
                                "A saved instrument, whose geometry and response replace those that"
                                        + " are given",
                        advanced = true)
                @Nullable Path loadInstrument,
        @Option(
                        help = "File for the refined instrument of the first image: .npz",
                        advanced = true,
                        setting = false)
                @Nullable Path saveInstrument) {
    private static final String FORMAT = "instrument";
    private static final int VERSION = 1;

    Map<String, NdArray> saved() {
        return loadInstrument == null
                ? Map.of()
                : VersionedArrays.read(loadInstrument, FORMAT, VERSION);
    }

    void check(Problem problem) {
        if ((loadInstrument != null || saveInstrument != null)
                && (problem.microscope() == null
                        || problem.microscope() instanceof Microscope.Fourier)) {
            throw new BadInputException(
                    "Only the instruments focus, fpm and ptycho have a geometry to save or load.");
        }
    }

    void save(List<Finished> images, OutputFiles files) {
        if (saveInstrument != null) {
            files.add(
                    saveInstrument,
                    VersionedArrays.of(
                            images.stream()
                                    .map(Finished::instrument)
                                    .filter(arrays -> !arrays.isEmpty())
                                    .findFirst()
                                    .orElseThrow(() ->
                                            new BadInputException(
                                                    "No instrument was refined, so none can be"
                                                        + " saved; that takes the method 'auto'"
                                                        + " without a generator, and an image that"
                                                        + " is not blank.")),
                            FORMAT,
                            VERSION));
        }
    }
}
