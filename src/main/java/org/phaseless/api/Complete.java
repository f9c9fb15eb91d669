package org.phaseless.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.completion.Completion;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** Fills the unknown entries of a matrix, or the missing pixels of a time series. */
@Named(
        key = "complete",
        summary =
                "Fills the NaN entries of a matrix of low rank, or the NaN pixels of a time"
                        + " series.")
public record Complete(
        @Option(
                        help =
                                "A matrix with NaN where it is unknown. A stack is taken as frames"
                                        + " by pixels",
                        required = true,
                        setting = false)
                NdArray input,
        Completion completion,
        @Option(help = "File for the result: .tif or .npy", advanced = true, setting = false)
                @Nullable Path output,
        @Option(help = "File for the report: JSON", advanced = true, setting = false)
                @Nullable Path report,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        files.reserveArray(output);
        files.reserveFile(report, "");
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        if (input.isComplex() || input.rank() < 2) {
            throw new BadInputException(
                    "The input must be a real matrix or stack, not %s of shape %s.",
                    input.isComplex() ? "a complex one" : "an array",
                    NdArray.describe(input.shape()));
        }
        long start = System.nanoTime();
        Completion.Result result =
                completion.fill(input.real(), input.shape()[0], execution.seed(), monitor);
        NdArray filled = new NdArray(input.axes(), result.matrix(), null);
        Report summary =
                new Report(
                        Report.VERSION,
                        (System.nanoTime() - start) / 1e9,
                        "java",
                        "cpu",
                        "All the work is done in Java on the CPU.",
                        "The result has the input's scale.",
                        settings,
                        List.of(assess(result)));
        files.addArray(output, filled);
        summary.addTo(files, report);
        return new Outcome(Map.of("result", filled), summary, List.of());
    }

    private Assessment assess(Completion.Result result) {
        boolean checked = Double.isFinite(result.heldOutResidual());
        double miss =
                !Double.isFinite(result.residual())
                        ? 1
                        : checked
                                ? Math.max(result.residual(), result.heldOutResidual())
                                : result.residual();
        Verdict verdict =
                miss > 0.5
                        ? Verdict.FAILED
                        : miss > 0.2 || !checked ? Verdict.DOUBTFUL : Verdict.GOOD;
        String reason =
                (checked
                                ? "A separate fit predicts "
                                        + result.heldOut()
                                        + " held-out entries to within "
                                        + Assessment.percent(miss)
                                        + "."
                                : "Too few entries are known to hold any out.")
                        + (verdict == Verdict.GOOD ? "" : " Try another rank.");
        Assessment assessment =
                new Assessment(
                        verdict,
                        reason,
                        Double.isFinite(result.residual()) ? result.residual() : 1,
                        checked ? result.heldOutResidual() : null,
                        miss,
                        result.heldOut(),
                        (int)
                                IntStream.range(0, input.real().length)
                                        .filter(i -> !Float.isFinite(input.real()[i]))
                                        .count(),
                        new TreeMap<>(
                                Map.of(
                                        "iterations",
                                        result.steps(),
                                        "symmetric",
                                        result.symmetric())));
        return result.unfilled() == 0
                ? assessment
                : assessment.doubting(
                        result.unfilled()
                                + " entries stay NaN, as their row or column has fewer known ones"
                                + " than the rank.");
    }
}
