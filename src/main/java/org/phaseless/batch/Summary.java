package org.phaseless.batch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.phaseless.Folders;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.io.Table;

/** A batch's table and its contact sheet. */
public final class Summary {
    private static final String HEAD =
            """
            <!DOCTYPE html>
            <meta charset="utf-8">
            <title>Phaseless batch</title>
            <style>
            body { font: 13px sans-serif; display: flex; flex-wrap: wrap; gap: 10px; }
            figure { margin: 0; width: 140px; padding: 4px; border: 3px solid #c00; overflow-wrap: anywhere; }
            .good { border-color: #2a2; } .doubtful { border-color: #e90; }
            img { width: 100%; image-rendering: pixelated; }
            </style>
            """;

    private Summary() {}

    /**
     * Writes summary.csv and sheet.html. Neither holds a time, so a resumed batch gives the same
     * files.
     */
    public static void write(List<Row> rows, Ledger ledger, String suffix) throws IOException {
        Path drafts = ledger.drafts("summary" + suffix);
        try {
            List<List<Object>> table =
                    new ArrayList<>(
                            List.of(
                                    List.of(
                                            "file",
                                            "verdict",
                                            "residual",
                                            "heldOutResidual",
                                            "reason")));
            rows.forEach(row ->
                    table.add(
                            List.of(
                                    row.name(),
                                    row.verdict(),
                                    Objects.requireNonNullElse(row.residual(), ""),
                                    Objects.requireNonNullElse(row.heldOutResidual(), ""),
                                    row.reason())));
            Table.write(table, drafts.resolve("table"));
            Files.writeString(
                    drafts.resolve("sheet"),
                    HEAD + rows.stream().map(Summary::figure).collect(Collectors.joining()));
            Files.move(
                    drafts.resolve("table"),
                    ledger.output().resolve("summary" + suffix + ".csv"),
                    StandardCopyOption.ATOMIC_MOVE);
            Files.move(
                    drafts.resolve("sheet"),
                    ledger.output().resolve("sheet" + suffix + ".html"),
                    StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Folders.delete(drafts);
        }
    }

    private static String figure(Row row) {
        return "<figure class=\""
                + escaped(row.verdict())
                + "\" title=\""
                + escaped(row.reason())
                + "\">"
                + (row.thumbnail().isEmpty()
                        ? ""
                        : "<img alt=\"\" src=\"data:image/png;base64,"
                                + escaped(row.thumbnail())
                                + "\">")
                + "<figcaption>"
                + escaped(row.name())
                + "<br><b>"
                + escaped(row.verdict())
                + "</b></figcaption></figure>\n";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /** A small PNG of a result, in Base64. */
    public static String thumbnail(NdArray result) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(Hyperstacks.thumbnail(result, 128).getBufferedImage(), "png", out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
