package org.phaseless.api;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.phaseless.option.Option;

/** The options that every command has. */
public record Execution(
        @Option(help = "Seed of all random numbers", initial = "0", advanced = true) long seed,
        @Option(
                        help = "CPU threads; by default one for each core",
                        min = 1,
                        max = 4096,
                        advanced = true)
                @Nullable Integer threads,
        @Option(
                        help = "Replace outputs that exist",
                        initial = "false",
                        advanced = true,
                        setting = false)
                boolean overwrite,
        @Option(
                        help =
                                "A JSON file of options, or a report. Options that are given here"
                                        + " win",
                        advanced = true,
                        setting = false)
                @Nullable Path settings) {

    int threadCount() {
        return threads != null ? threads : Runtime.getRuntime().availableProcessors();
    }
}
