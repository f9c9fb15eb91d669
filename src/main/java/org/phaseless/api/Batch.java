package org.phaseless.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/**
 * Reconstructs many inputs with one settings file. It does only what an earlier run has left undone
 * or outdated.
 */
@Named(
        key = "batch",
        summary =
                "Reconstructs every file of a folder, or every image of a long series, with one"
                        + " settings file. A batch that was stopped goes on where it was.")
public record Batch(
        @Option(
                        help =
                                "A folder, or one file whose first axis is time."
                                        + " STEM-background.ext beside STEM.ext is that file's own"
                                        + " background",
                        required = true)
                Path input,
        @Option(help = "Folder for the results, summary.csv and sheet.html", required = true)
                Path output,
        @Option(
                        help = "A JSON file of the options of 'reconstruct', or a report of it",
                        required = true)
                Path settings,
        @Option(
                        help = "Which file names to take, such as *.tif or cell_??.{tif,npy}",
                        initial = "*")
                String filter,
        @Option(help = "Take the subfolders too", initial = "false", advanced = true)
                boolean subfolders,
        @Option(help = "The array to read, from files that hold several", advanced = true)
                @Nullable String dataset,
        @Option(
                        help =
                                "Fit the geometry and the response once, on the first input, and"
                                        + " keep them for all",
                        initial = "false",
                        advanced = true)
                boolean sharedGeometry,
        @Option(
                        help = "I/N: take only every Nth input, from the Ith on, counting from 1",
                        initial = "1/1",
                        advanced = true)
                String shard,
        @Option(
                        help =
                                "The master of an Apache Spark cluster to run on, such as"
                                        + " spark://host:7077",
                        advanced = true)
                @Nullable String cluster,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        // Its files appear one by one, and its ledger says which it may replace.
    }

    @Override
    public Outcome run(Map<String, Object> used, Monitor monitor, OutputFiles files) {
        try {
            return new BatchRun(this, monitor).run();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The output could not be written: " + e.getMessage() + ".", e);
        } finally {
            BatchJob.forgetSeries();
        }
    }
}
