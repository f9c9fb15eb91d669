package org.phaseless.api;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.io.Archive;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.Gpu;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.LearntPrior;
import org.phaseless.prior.Priors;

/** Says what a file holds. */
@Named(
        key = "inspect",
        summary =
                "Lists the arrays in a file or a folder, or describes one and saves it as it is. Of"
                    + " a prior it tells the shapes, the range and the engine, and draws samples.")
public record Inspect(
        @Option(
                        help =
                                "FILE, FILE:dataset, a folder or a prior. On the command line it"
                                    + " may stand first, without its name. Without it, the GPU is"
                                    + " described",
                        setting = false)
                @Nullable String input,
        @Option(help = "File for the array or the samples: .npy, .tif or .png", setting = false)
                @Nullable Path output,
        @Option(
                        help = "The class that a conditional generator is to draw",
                        min = 0,
                        advanced = true)
                @Nullable Integer label,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        files.reserveFile(output, ".npy", ".tif", ".tiff", ".png");
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        if (input == null) {
            return new Outcome(Map.of(), null, List.of(Gpu.describe()));
        }
        if (Priors.isModel(input)) {
            return ofPrior(input, files);
        }
        List<String> lines = new ArrayList<>();
        if (new File(input).isFile()) {
            boolean single =
                    ArrayFiles.open(
                            Path.of(input),
                            archive -> {
                                List<Archive.Entry> entries = archive.entries();
                                entries.stream()
                                        .filter(entry -> !entry.name().isEmpty())
                                        .forEach(entry ->
                                                lines.add(
                                                        entry.name()
                                                                + ": "
                                                                + NdArray.describe(entry.shape())
                                                                + ", "
                                                                + entry.type()
                                                                + (entry.reader() == null
                                                                        ? ", cannot be used"
                                                                        : "")));
                                return lines.isEmpty() || archive.main().isPresent();
                            });
            if (!single && output == null) {
                return new Outcome(Map.of(), null, lines);
            }
        }
        NdArray array = ArrayFiles.read(input);
        lines.add(describe(array));
        array.details()
                .companions()
                .forEach((name, companion) ->
                        lines.add(
                                "  "
                                        + name
                                        + ": "
                                        + (companion.details().companions().isEmpty()
                                                ? describe(companion)
                                                : companion.details().companions().keySet())));
        files.addArray(output, array);
        return new Outcome(Map.of("array", array), null, lines);
    }

    private Outcome ofPrior(String name, OutputFiles files) {
        try (LearntPrior prior =
                LearntPrior.open(name, label, EngineChoice.AUTO, Parallel.threads())) {
            NdArray sheet = prior.samples(new SplittableRandom(execution.seed()));
            files.addArray(output, sheet);
            List<String> lines = new ArrayList<>(prior.describe());
            lines.add(
                    "A sheet of samples, which the option 'output' saves: "
                            + describe(sheet)
                            + ".");
            lines.add(
                    "It runs on the engine "
                            + prior.chosen().engine().name()
                            + ", on the "
                            + prior.chosen().engine().device()
                            + ". "
                            + prior.chosen().reason());
            return new Outcome(Map.of("samples", sheet), null, lines);
        }
    }

    private static String describe(NdArray array) {
        float[] values =
                array.isComplex()
                        ? Vectors.moduli(
                                array.vector(0, array.real().length),
                                new float[array.real().length])
                        : array.real();
        DoubleSummaryStatistics finite =
                IntStream.range(0, values.length)
                        .mapToDouble(i -> values[i])
                        .filter(Double::isFinite)
                        .summaryStatistics();
        String axes =
                array.axes().stream()
                        .filter(axis -> !axis.name().isEmpty())
                        .map(axis ->
                                axis.name()
                                        + (axis.isCalibrated()
                                                ? " " + (float) axis.step() + " " + axis.unit()
                                                : ""))
                        .collect(Collectors.joining(", "));
        return String.format(
                Locale.ROOT,
                "%s%s, %s from %.6g to %.6g, mean %.6g%s",
                NdArray.describe(array.shape()),
                axes.isEmpty() ? "" : " (" + axes + ")",
                array.isComplex()
                        ? "complex, modulus"
                        : array.details().ceiling() > 0 ? "integers" : "real",
                finite.getMin(),
                finite.getMax(),
                finite.getAverage(),
                finite.getCount() < values.length
                        ? ", " + (values.length - finite.getCount()) + " not finite"
                        : "");
    }
}
