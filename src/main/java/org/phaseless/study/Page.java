package org.phaseless.study;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.io.OutputFiles;

/** What the experiments found, as files in a folder and one page that shows them. */
final class Page {
    private final Path folder;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder claims = new StringBuilder();
    private final StringBuilder figures = new StringBuilder();
    private final List<String> lines = new ArrayList<>();
    private final OutputFiles files = new OutputFiles(true);

    Page(Path folder, boolean quick) {
        this.folder = folder;
        text.append(
                        "# The papers' claims\n\n"
                                + "Each verdict is computed from the numbers beside it. Errors are"
                                + " distances between unit-norm objects, up to sign.")
                .append(quick ? " This is a quick run, with few trials.\n" : "\n");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is no dependency.
    void claim(String claim, boolean holds, String measured, Object... values) {
        String numbers = String.format(Locale.ROOT, measured, values);
        claims.append("| ")
                .append(claim)
                .append(" | ")
                .append(numbers)
                .append(" | ")
                .append(holds ? "holds" : "**does not hold**")
                .append(" |\n");
        lines.add((holds ? "holds: " : "does not hold: ") + claim + " (" + numbers + ")");
    }

    void notRun(String why) {
        figures.append("\nNot run: ").append(why).append("\n");
        lines.add("not run: " + why);
    }

    /** Each series is its y values at the given x. */
    void plot(String name, String xLabel, String yLabel, float[] x, Map<String, float[]> series) {
        Map<String, float[][]> pairs = new LinkedHashMap<>();
        series.forEach(
                (label, y) -> pairs.put(label, new float[][] {Arrays.copyOf(x, y.length), y}));
        NdArray table = Plots.table(pairs, xLabel, yLabel);
        files.addArray(folder.resolve(name + ".csv"), table);
        picture(name, table, "[" + name + ".csv](" + name + ".csv)");
    }

    void picture(String name, NdArray image, String caption) {
        files.addArray(folder.resolve(name + ".png"), image);
        figures.append("\n![")
                .append(name)
                .append("](")
                .append(name)
                .append(".png)\n\n")
                .append(caption)
                .append("\n");
    }

    /** Ends an experiment's section. */
    void section(String title) {
        text.append("\n## ")
                .append(title)
                .append("\n")
                .append(claims.isEmpty() ? "" : "\n| Claim | Measured | Verdict |\n|-|-|-|\n")
                .append(claims)
                .append(figures);
        claims.setLength(0);
        figures.setLength(0);
    }

    /** Writes the files, and returns a line for each claim. */
    List<String> write() {
        files.add(folder.resolve("index.md"), path -> Files.writeString(path, text));
        files.write();
        lines.add("The page is " + folder.resolve("index.md") + ".");
        return lines;
    }
}
