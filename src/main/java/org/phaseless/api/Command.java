package org.phaseless.api;

import java.util.Map;
import org.phaseless.Monitor;
import org.phaseless.io.OutputFiles;

/** A job with its options. The permits clause is the catalog of commands. */
public sealed interface Command
        permits Reconstruct, Simulate, Train, Complete, Batch, OpenSample, Inspect {
    Execution execution();

    /** Claims the files that the job will write, so that a clash is found before the work. */
    void reserve(OutputFiles files);

    /** Does the work, and adds its files. The settings are those that the report is to show. */
    Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files);
}
