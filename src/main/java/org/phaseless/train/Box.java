package org.phaseless.train;

import ij.gui.Roi;
import ij.io.RoiDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.phaseless.BadInputException;
import org.phaseless.io.Table;

/**
 * A rectangle around one object.
 *
 * @param image the name of its file, or its number in a stack; empty if there is one image
 * @param where the box's own place in its file, for messages
 */
record Box(String image, double left, double top, double right, double bottom, String where) {
    /** Reads a table, ImageJ's .roi, or the .zip of those that its ROI Manager saves. */
    static List<Box> read(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        try {
            if (name.endsWith(".roi")) {
                return List.of(of(Files.readAllBytes(file), file.toString()));
            }
            if (!name.endsWith(".zip")) {
                return of(Table.read(file), file);
            }
            try (ZipFile zip = new ZipFile(file.toFile())) {
                List<Box> boxes = new ArrayList<>();
                for (ZipEntry entry :
                        zip.stream().filter(member -> member.getName().endsWith(".roi")).toList()) {
                    boxes.add(
                            of(
                                    zip.getInputStream(entry).readNBytes(1 << 24),
                                    entry.getName() + " in " + file));
                }
                return List.copyOf(boxes);
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "The boxes '%s' cannot be read: %s.",
                    file, Files.exists(file) ? e.getMessage() : "the file does not exist");
        }
    }

    private static Box of(byte[] bytes, String where) throws IOException {
        Roi roi = bytes.length < 64 ? null : new RoiDecoder(bytes, where).getRoi();
        if (roi == null) {
            throw new IOException("it is not a ROI of ImageJ's");
        }
        java.awt.Rectangle bounds = roi.getBounds();
        return new Box(
                roi.getPosition() > 0 ? String.valueOf(roi.getPosition()) : "",
                bounds.getMinX(),
                bounds.getMinY(),
                bounds.getMaxX(),
                bounds.getMaxY(),
                where);
    }

    private static List<Box> of(Table table, Path file) throws IOException {
        ToIntFunction<String> column =
                pattern ->
                        IntStream.range(0, table.names().size())
                                .filter(k ->
                                        table.names()
                                                .get(k)
                                                .toLowerCase(Locale.ROOT)
                                                .replaceAll("\\P{L}", "")
                                                .matches(pattern))
                                .findFirst()
                                .orElse(-1);
        boolean corners = column.applyAsInt("xmin") >= 0;
        int[] columns =
                (corners
                                ? Stream.of("xmin", "ymin", "xmax", "ymax")
                                : Stream.of("b?x|left", "b?y|top", "w(idth)?", "h(eight)?"))
                        .mapToInt(column)
                        .toArray();
        if (Arrays.stream(columns).anyMatch(k -> k < 0)) {
            throw new IOException(
                    "it needs a header with the columns xmin, ymin, xmax and ymax, or x, y, width"
                            + " and height");
        }
        int image = column.applyAsInt("image|file(name)?|slice");
        float[][] n = {
            table.numbers(columns[0]),
            table.numbers(columns[1]),
            table.numbers(columns[2]),
            table.numbers(columns[3])
        };
        return IntStream.range(0, table.rows().size())
                .mapToObj(i ->
                        new Box(
                                image < 0 ? "" : table.rows().get(i).get(image),
                                n[0][i],
                                n[1][i],
                                n[2][i] + (corners ? 0 : n[0][i]),
                                n[3][i] + (corners ? 0 : n[1][i]),
                                "line " + table.lines().get(i) + " of " + file))
                .toList();
    }

    boolean isEmpty() {
        return !(right > left && bottom > top);
    }

    /** Gives each box whose image is there to the reader, with that image's name. */
    static void crops(List<Box> boxes, Pictures pictures, BiConsumer<String, Crop> reader) {
        UnaryOperator<String> stem =
                name -> name.toLowerCase(Locale.ROOT).replaceAll("^.*[/\\\\]|\\.\\w+$", "");
        Map<String, List<Integer>> byName =
                IntStream.range(0, pictures.names().size())
                        .boxed()
                        .collect(Collectors.groupingBy(i -> stem.apply(pictures.names().get(i))));
        for (Box box : boxes) {
            List<Integer> meant =
                    box.image.isEmpty()
                            ? IntStream.range(0, Math.min(2, pictures.names().size()))
                                    .boxed()
                                    .toList()
                            : byName.getOrDefault(stem.apply(box.image), List.of());
            if (meant.size() > 1) {
                throw new BadInputException(
                        "The box at %s could be in several images; each needs the name of one file,"
                                + " or a slice's number.",
                        box.where);
            }
            for (int i : meant) {
                int[] shape = pictures.images().get(i).shape();
                if (box.left >= shape[1]
                        || box.top >= shape[0]
                        || box.right <= 0
                        || box.bottom <= 0) {
                    throw new BadInputException(
                            "The box at %s lies outside its image, which is %d wide and %d high.",
                            box.where, shape[1], shape[0]);
                }
                reader.accept(
                        pictures.names().get(i),
                        new Crop(
                                pictures.images().get(i),
                                box.top,
                                box.left,
                                box.bottom - box.top,
                                box.right - box.left));
            }
        }
    }
}
