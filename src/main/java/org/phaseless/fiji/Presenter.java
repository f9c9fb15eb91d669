package org.phaseless.fiji;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.measure.ResultsTable;
import ij.plugin.Zoom;
import java.awt.GraphicsEnvironment;
import java.awt.Toolkit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.protocol.Message;

/** Shows a job's images as ordinary windows, and its verdicts in a table of their own. */
final class Presenter {
    private static final String TABLE = "Phaseless";
    private static final Set<String> TEXT_COLUMNS = Set.of("verdict", "reason");

    /** Smaller images are magnified until they are about this many screen pixels wide. */
    private static final int COMFORTABLE = 200;

    private static final String PREFIX = "phaseless.";
    private static final Set<String> PUBLISHED = ConcurrentHashMap.newKeySet();

    private Presenter() {}

    /** Keeps a macro from taking an earlier job's verdict for that of one that fails. */
    static void forgetLastJob() {
        PUBLISHED.forEach(key -> System.clearProperty(PREFIX + key));
    }

    static void show(String title, WorkerClient.Reply reply) {
        if (!reply.rows().isEmpty() && !GraphicsEnvironment.isHeadless()) {
            addRows(title, reply.rows());
        }
        reply.summary().get("notes").lines().forEach(IJ::log);
        Map<String, String> properties = reply.summary().under(Message.PROPERTY);
        // For a key with a dot, a macro's getInfo looks only among Java's own properties.
        properties.forEach((key, value) -> System.setProperty(PREFIX + key, value));
        PUBLISHED.addAll(properties.keySet());
        // The main image opens last, so that it is left active.
        for (Map.Entry<String, NdArray> entry : List.copyOf(reply.images().entrySet()).reversed()) {
            String name = WindowManager.makeUniqueName(title + "-" + entry.getKey());
            if (Plots.isPlot(entry.getValue())) {
                // A macro that closes what it has opened would not expect a window that only some
                // data give.
                if (!IJ.isMacro() && !GraphicsEnvironment.isHeadless()) {
                    settle(Plots.draw(name, entry.getValue()).show().getImagePlus());
                }
                continue;
            }
            ImagePlus image = Hyperstacks.of(name, entry.getValue());
            properties.forEach((key, value) -> image.setProp(PREFIX + key, value));
            if (!properties.isEmpty()) {
                image.setProperty("Info", reply.summary().get("report"));
            }
            image.show();
            settle(image);
        }
        IJ.showStatus(
                "Phaseless: "
                        + properties.getOrDefault("verdict", "done")
                        + ". "
                        + properties.getOrDefault("reason", ""));
    }

    /** Windows become active some time after they open, so each is waited for before the next. */
    private static void settle(ImagePlus image) {
        if (image.getWindow() == null) {
            return;
        }
        int zoom = Math.min(32, COMFORTABLE / Math.max(image.getWidth(), image.getHeight()));
        if (zoom > 1) {
            Zoom.set(image, zoom);
        }
        Toolkit.getDefaultToolkit().sync();
        IJ.selectWindow(image.getID());
    }

    private static void addRows(String title, List<Map<String, String>> rows) {
        ResultsTable table =
                Objects.requireNonNullElseGet(
                        ResultsTable.getResultsTable(TABLE), ResultsTable::new);
        table.setPrecision(4);
        for (int i = 0; i < rows.size(); i++) {
            table.incrementCounter();
            // The apostrophe keeps a spreadsheet from taking a title for a formula.
            table.addValue("title", title.replaceFirst("^[=+@-]", "'$0"));
            table.addValue("image", i + 1);
            rows.get(i)
                    .forEach((column, value) -> {
                        if (TEXT_COLUMNS.contains(column)) {
                            table.addValue(column, value);
                        } else {
                            table.addValue(column, Double.parseDouble(value));
                        }
                    });
        }
        table.show(TABLE);
    }
}
