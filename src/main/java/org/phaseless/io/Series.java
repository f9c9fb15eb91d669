package org.phaseless.io;

import ij.ImagePlus;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.NdArray;

/** The images along the first axis of one file. Those of a TIFF are read as they are needed. */
public final class Series {
    private final int count;
    private final IntFunction<NdArray> reader;

    private Series(int count, IntFunction<NdArray> reader) {
        this.count = count;
        this.reader = reader;
    }

    public static Series open(Path file, String dataset) {
        ImagePlus planes =
                ArrayFiles.lowerName(file).matches(".*\\.tiff?")
                        ? ArrayFiles.open(file, _ -> ImageFiles.openVirtual(file))
                        : null;
        if (planes != null && HyperstackReader.seriesLength(planes) > 1) {
            return new Series(
                    HyperstackReader.seriesLength(planes),
                    index -> HyperstackReader.read(planes, index));
        }
        NdArray whole = ArrayFiles.read(file, dataset);
        if (whole.rank() < 2) {
            throw new BadInputException(
                    "'%s' holds one image, not a series; give a folder, or use 'reconstruct'.",
                    file);
        }
        List<Axis> inner = whole.axes().subList(1, whole.rank());
        return new Series(
                whole.shape()[0],
                index ->
                        NdArray.stack(
                                        inner,
                                        List.of(
                                                whole.vector(
                                                        index, NdArray.size(Axis.shape(inner)))))
                                .with(whole.details()));
    }

    public int count() {
        return count;
    }

    public synchronized NdArray image(int index) {
        return reader.apply(index);
    }
}
