package org.phaseless.method;

import org.phaseless.BadInputException;
import org.phaseless.option.Option;
import org.phaseless.option.StartChoice;

/** The options of a search that do not belong to one method. */
public record Search(
        @Option(
                        help =
                                "Where to start: spectral, truncated (Chen and Candes), optimal"
                                    + " (Mondelli and Montanari), random, or an object's file. By"
                                    + " default each method has its own",
                        initial = "auto",
                        suggestions = {"auto", "spectral", "truncated", "optimal", "random"},
                        advanced = true)
                StartChoice start,
        @Option(
                        help =
                                "The modes whose intensities add up, as in partially coherent"
                                        + " light. Above 1, the result has an axis for them",
                        initial = "1",
                        min = 1,
                        max = 64,
                        advanced = true)
                int rank,
        @Option(
                        help =
                                "Leave out the second fit from which a published method gets its"
                                        + " verdict",
                        initial = "false",
                        advanced = true)
                boolean skipCheck) {
    public static final Search USUAL = new Search(StartChoice.AUTO, 1, false);

    boolean checks() {
        return !skipCheck;
    }

    boolean hasStart() {
        return start.kind() != StartChoice.Kind.AUTO;
    }

    /** Refuses what the described method would ignore. */
    void refuse(String method, boolean aStart) {
        if (rank > 1 || (aStart && hasStart())) {
            throw new BadInputException(
                    "The method %s cannot use the option '%s'.",
                    method, rank > 1 ? "rank" : "start");
        }
    }
}
