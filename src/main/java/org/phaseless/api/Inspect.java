package org.phaseless.api;
import org.phaseless.io.Archive;
import org.phaseless.io.ArrayFiles;
import java.util.ArrayList;
import java.util.stream.Collectors;
import java.util.DoubleSummaryStatistics;
import java.io.File;
import java.util.stream.IntStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.phaseless.Monitor;
import org.phaseless.option.Named;
import org.phaseless.image.NdArray;
import org.jspecify.annotations.Nullable;
import org.phaseless.option.Option;
import org.phaseless.io.OutputFiles;
import java.nio.file.Path;
import org.phaseless.math.Vectors;

/** Says what a file holds. */
@Named(key = "inspect", summary = "Lists the arrays in a file or a folder, or describes one and saves it as it is.")
public record Inspect(
        @Option(help = "FILE, FILE:dataset or a folder. On the command line it may stand first, without its name", required = true, setting = false) String input,
        @Option(help = "File for the array: .npy or .tif", setting = false) @Nullable Path output,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) { files.reserveArray(output); }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        List<String> lines = new ArrayList<>();
        if (new File(input).isFile()) {
            boolean single = ArrayFiles.open(Path.of(input), archive -> {
                List<Archive.Entry> entries = archive.entries();
                entries.stream().filter(entry -> !entry.name().isEmpty()).forEach(entry -> lines.add(entry.name() + ": " + NdArray.describe(entry.shape()) + ", " + entry.type() + (entry.reader() == null ? ", cannot be used" : "")));
                return lines.isEmpty() || archive.main().isPresent();
            });
            if (!single && output == null) {
                return new Outcome(Map.of(), null, lines);
            }
        }
        NdArray array = ArrayFiles.read(input);
        lines.add(describe(array));
        array.details().companions().forEach((name, companion) -> lines.add("  " + name + ": " + (companion.details().companions().isEmpty() ? describe(companion) : companion.details().companions().keySet())));
        files.addArray(output, array);
        return new Outcome(Map.of("array", array), null, lines);
    }

    private static String describe(NdArray array) {
        float[] values = array.isComplex() ? Vectors.moduli(array.vector(0, array.real().length), new float[array.real().length]) : array.real();
        DoubleSummaryStatistics finite = IntStream.range(0, values.length).mapToDouble(i -> values[i]).filter(Double::isFinite).summaryStatistics();
        String axes = array.axes().stream().filter(axis -> !axis.name().isEmpty()).map(axis -> axis.name() + (axis.isCalibrated() ? " " + (float) axis.step() + " " + axis.unit() : "")).collect(Collectors.joining(", "));
        return String.format(Locale.ROOT, "%s%s, %s from %.6g to %.6g, mean %.6g%s", NdArray.describe(array.shape()), axes.isEmpty() ? "" : " (" + axes + ")", array.isComplex() ? "complex, modulus" : array.details().ceiling() > 0 ? "integers" : "real",
                finite.getMin(), finite.getMax(), finite.getAverage(), finite.getCount() < values.length ? ", " + (values.length - finite.getCount()) + " not finite" : "");
    }
}
