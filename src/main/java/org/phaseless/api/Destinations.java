package org.phaseless.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Option;

/** The files that a reconstruction writes. */
public record Destinations(
        @Option(help = "File for the result: .tif or .npy", advanced = true, setting = false)
                @Nullable Path output,
        @Option(help = "File for the report: JSON", advanced = true, setting = false)
                @Nullable Path report,
        @Option(
                        help =
                                "File for the misfit, the model's amplitudes less the measured"
                                        + " ones: .tif or .npy",
                        advanced = true,
                        setting = false)
                @Nullable Path misfit,
        @Option(
                        help = "File for a plot of the first image's response: .png or .csv",
                        advanced = true,
                        setting = false)
                @Nullable Path responsePlot,
        @Option(
                        help =
                                "File for each pixel's standard deviation, where the method"
                                        + " samples: .tif or .npy",
                        advanced = true,
                        setting = false)
                @Nullable Path uncertainty) {
    private static final String REFOCUSED = "refocused";

    void reserve(OutputFiles files, boolean refocusing) {
        files.reserveArray(output);
        files.reserveArray(misfit);
        files.reserveArray(uncertainty);
        files.reserveFile(report, "");
        files.reserveFile(responsePlot, ".png", ".csv");
        if (refocusing && output != null) {
            files.reserveArray(OutputFiles.beside(output, REFOCUSED));
        }
    }

    boolean wantsMisfit() {
        return misfit != null || output == null;
    }

    /** Returns a sentence on each file that the user has not named. */
    List<String> add(
            Map<String, NdArray> images,
            @Nullable ResponsePlot response,
            Report summary,
            OutputFiles files) {
        files.addArray(output, images.get("result"));
        files.addArray(misfit, images.get("misfit"));
        files.addArray(
                responsePlot, response == null || responsePlot == null ? null : response.toArray());
        summary.addTo(files, report);
        files.addArray(uncertainty, images.get("uncertainty"));
        List<String> notes =
                new ArrayList<>(
                        uncertainty != null && !images.containsKey("uncertainty")
                                ? List.of("No uncertainty was written, as nothing was sampled.")
                                : List.of());
        if (output != null && images.containsKey(REFOCUSED)) {
            files.addArray(OutputFiles.beside(output, REFOCUSED), images.get(REFOCUSED));
            notes.add(
                    "Wrote the refocused stack to " + OutputFiles.beside(output, REFOCUSED) + ".");
        }
        return notes;
    }
}
