package org.phaseless.fiji;

import ij.ImagePlus;
import ij.WindowManager;
import ij.gui.Roi;
import ij.macro.Interpreter;
import ij.plugin.frame.RoiManager;
import java.awt.Rectangle;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Sources;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.NdArray;

/** Finds the arrays that options name among ImageJ's windows. */
final class HostArrays {
    private HostArrays() {}

    /** The windows that a value names; none if it names files. */
    static List<ImagePlus> windows(String option, String value) {
        List<Sources.Source> sources =
                Sources.parse(
                        value,
                        name ->
                                new File(name).exists()
                                        || List.of(WindowManager.getImageTitles()).contains(name));
        List<ImagePlus> open =
                sources.stream()
                        .map(source -> window(option, source.place()))
                        .filter(Objects::nonNull)
                        .toList();
        if (!open.isEmpty() && open.size() < sources.size()) {
            throw new BadInputException(
                    "The %s must be all windows or all files, not some of each.", option);
        }
        return open;
    }

    static NdArray read(List<ImagePlus> windows) {
        return NdArray.join(
                windows.stream().map(HyperstackReader::read).toList(),
                windows.stream().map(ImagePlus::getTitle).toList());
    }

    private static @Nullable ImagePlus window(String option, String value) {
        int[] ids = Objects.requireNonNullElse(WindowManager.getIDList(), new int[0]);
        List<ImagePlus> windows =
                Arrays.stream(ids)
                        .mapToObj(WindowManager::getImage)
                        .filter(image -> image != null && image.getTitle().equals(value))
                        .toList();
        boolean file = windows.isEmpty() ? new File(value).exists() : new File(value).isFile();
        if (windows.size() + (file ? 1 : 0) > 1) {
            throw new BadInputException(
                    "The %s '%s' is %s; rename the window.",
                    option,
                    value,
                    file ? "both a window's title and a file" : "the title of several windows");
        }
        if (windows.isEmpty() && !file) {
            throw new BadInputException(
                    "The %s '%s' is neither an open window's title nor a file that exists.",
                    option, value);
        }
        return file ? null : windows.getFirst();
    }

    /** An image's selection, as the options take a rectangle. */
    static Optional<String> selection(ImagePlus image) {
        return Optional.ofNullable(image.getRoi())
                .filter(Roi::isArea)
                .map(roi ->
                        roi.getBounds()
                                .intersection(new Rectangle(image.getWidth(), image.getHeight())))
                .filter(box -> box.width < image.getWidth() || box.height < image.getHeight())
                .map(box -> box.x + "," + box.y + "," + box.width + "," + box.height);
    }

    /** Saves the ROI Manager's selections as a table of boxes, by slice. */
    static Path boxes() throws IOException {
        RoiManager manager =
                Objects.requireNonNullElse(
                        RoiManager.getInstance(), Interpreter.getBatchModeRoiManager());
        return Files.write(
                Files.createTempFile("phaseless", ".csv"),
                Stream.concat(
                                Stream.of("slice,x,y,width,height"),
                                Arrays.stream(manager.getRoisAsArray())
                                        .map(roi ->
                                                (roi.getPosition() > 0 ? roi.getPosition() : "")
                                                        + ","
                                                        + roi.getBounds().x
                                                        + ","
                                                        + roi.getBounds().y
                                                        + ","
                                                        + roi.getBounds().width
                                                        + ","
                                                        + roi.getBounds().height))
                        .toList());
    }

    static boolean hasRois() {
        return Stream.of(RoiManager.getInstance(), Interpreter.getBatchModeRoiManager())
                .anyMatch(manager -> manager != null && manager.getCount() > 0);
    }
}
