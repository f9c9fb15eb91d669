package org.phaseless.image;

import ij.gui.Plot;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plots as arrays, which can be saved as tables and sent to Fiji, and as ImageJ draws them. */
public final class Plots {
    /** Starts the name of a series that is drawn as dots. */
    public static final String POINTS = "points: ";

    /** Starts the label of a logarithmic axis. */
    public static final String LOG = "log: ";

    private static final String MARK = "plot";
    private static final List<Color> COLOURS =
            Stream.of(
                            0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000,
                            0x999999)
                    .map(Color::new)
                    .toList();

    private Plots() {}

    /** Each series is its x values and its y values. */
    public static NdArray table(Map<String, float[][]> series, String xLabel, String yLabel) {
        Map<String, NdArray> parts = new LinkedHashMap<>();
        series.entrySet().stream()
                .sorted(Comparator.comparing(entry -> !entry.getKey().startsWith(POINTS)))
                .forEach(entry ->
                        parts.put(
                                entry.getKey(),
                                NdArray.stack(
                                        NdArray.unnamed(2, entry.getValue()[0].length),
                                        List.of(entry.getValue()))));
        return new NdArray(
                List.of(new Axis(yLabel, 1), new Axis(xLabel, 1)),
                new float[1],
                null,
                new Details(0, MARK, parts));
    }

    public static boolean isPlot(NdArray array) {
        return array.details().unit().equals(MARK);
    }

    public static Plot draw(String title, NdArray table) {
        String x = table.axes().getLast().name();
        String y = table.axes().getFirst().name();
        Plot plot = new Plot(title, x.replace(LOG, ""), y.replace(LOG, ""));
        plot.setFrameSize(520, 340);
        List<String> names = List.copyOf(table.details().companions().keySet());
        table.details()
                .companions()
                .forEach((name, pairs) -> {
                    boolean dots = name.startsWith(POINTS);
                    int count = pairs.shape()[1];
                    plot.setColor(COLOURS.get(names.indexOf(name) % COLOURS.size()));
                    plot.setLineWidth(dots ? 1 : 2);
                    plot.addPoints(
                            pairs.vector(0, count),
                            pairs.vector(1, count),
                            dots ? count > 50 ? Plot.DOT : Plot.CIRCLE : Plot.LINE);
                });
        plot.setColor(Color.BLACK);
        plot.setLineWidth(1);
        plot.addLegend(String.join("\n", names).replace(POINTS, ""));
        plot.setAxisXLog(x.startsWith(LOG));
        plot.setAxisYLog(y.startsWith(LOG));
        plot.setLimitsToFit(false);
        return plot;
    }

    /** A header, and then the series' name, x and y for each point. */
    public static List<List<Object>> rows(NdArray table) {
        List<List<Object>> rows =
                new ArrayList<>(
                        List.of(
                                List.of(
                                        "series",
                                        table.axes().getLast().name().replace(LOG, ""),
                                        table.axes().getFirst().name().replace(LOG, ""))));
        table.details()
                .companions()
                .forEach((name, pairs) -> {
                    int count = pairs.shape()[1];
                    IntStream.range(0, count)
                            .forEach(i ->
                                    rows.add(
                                            List.of(
                                                    name.replace(POINTS, ""),
                                                    pairs.real()[i],
                                                    pairs.real()[count + i])));
                });
        return rows;
    }
}
