package org.phaseless.bench;

import ij.process.FloatProcessor;
import java.awt.Rectangle;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.ImageFolders;
import org.phaseless.io.Table;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;

/** Grey images, from 0 to 1, that neither the shipped priors nor any constant were fitted to. */
record Fields(Workbench bench) {
    private static final Grid CROP = new Grid(128, 128);

    List<Path> nuclei() {
        return files("nuclei", "[d-f].*");
    }

    List<Path> blood() {
        return files("blood-cells", ".*9\\.jpg");
    }

    private List<Path> files(String set, String names) {
        return ImageFolders.list(bench.data(set + "/images"), false).stream()
                .filter(file -> file.getFileName().toString().matches(names))
                .toList();
    }

    static NdArray grey(Path file) {
        NdArray image = ArrayFiles.read(file);
        float[] all = image.real();
        int height = image.shape()[0], width = image.shape()[1];
        float[] values =
                image.rank() == 2
                        ? all
                        : Vectors.of(
                                height * width, i -> all[3 * i] + all[3 * i + 1] + all[3 * i + 2]);
        Vectors.scale(
                values,
                1
                        / IntStream.range(0, values.length)
                                .mapToDouble(i -> values[i])
                                .max()
                                .orElseThrow());
        return new NdArray(Axis.ofPicture(height, width), values, null);
    }

    /** Of each file, the one of 16 random crops that varies most, unless it is nearly empty. */
    static List<NdArray> crops(List<Path> files, int count) {
        Random random = new Random(0);
        return files.stream()
                .map(Fields::grey)
                .map(image ->
                        Stream.generate(() ->
                                        Grid.of(image.axes())
                                                .cut(
                                                        image.real(),
                                                        random.nextInt(image.shape()[0] - 127),
                                                        random.nextInt(image.shape()[1] - 127),
                                                        CROP,
                                                        new float[CROP.size()]))
                                .limit(16)
                                .max(Comparator.comparingDouble(Fields::deviation))
                                .orElseThrow())
                .filter(crop -> deviation(crop) > 0.1)
                .limit(count)
                .map(crop -> new NdArray(Axis.ofPicture(128, 128), crop, null))
                .toList();
    }

    static double deviation(float[] values) {
        return Math.sqrt(
                Vectors.dot(values, values) / values.length - Math.pow(Vectors.mean(values), 2));
    }

    /** 1000 x 700 pixels: each of the first two large images, mirrored past its edges. */
    List<NdArray> large() {
        return nuclei().stream()
                .map(Fields::grey)
                .filter(image -> image.shape()[0] > 500)
                .limit(2)
                .map(image ->
                        new NdArray(
                                Axis.ofPicture(700, 1000),
                                new Grid(700, 1000)
                                        .fill((y, x) ->
                                                image.real()[
                                                        mirrored(y, image.shape()[0])
                                                                        * image.shape()[1]
                                                                + mirrored(x, image.shape()[1])]),
                                null))
                .toList();
    }

    private static int mirrored(double at, int length) {
        return (int) Math.min(at, 2 * length - 1 - at);
    }

    /** Single nuclei of 32 x 32 pixels, one from each image. */
    NdArray singleNuclei(int count) {
        List<List<String>> boxes =
                Workbench.checked(() -> Table.read(bench.data("nuclei/boxes.csv"))).rows();
        List<float[]> crops =
                nuclei().stream()
                        .flatMap(file ->
                                boxes.stream()
                                        .filter(row -> file.endsWith(row.getFirst()))
                                        .flatMap(row ->
                                                framed(
                                                        grey(file),
                                                        row.stream()
                                                                .skip(1)
                                                                .mapToInt(Integer::parseInt)
                                                                .toArray())
                                                        .stream())
                                        .limit(1))
                        .limit(count)
                        .toList();
        return NdArray.stack(NdArray.unnamed(count, 32, 32), crops);
    }

    /** The square around a box with a quarter to spare, if it lies inside the image. */
    private static Optional<float[]> framed(NdArray image, int[] box) {
        int side = Math.max(box[2] - box[0], box[3] - box[1]) * 5 / 4;
        Rectangle square =
                new Rectangle(
                        (box[0] + box[2] - side) / 2, (box[1] + box[3] - side) / 2, side, side);
        FloatProcessor pixels =
                new FloatProcessor(image.shape()[1], image.shape()[0], image.real());
        if (side < 12 || !pixels.getRoi().contains(square)) {
            return Optional.empty();
        }
        pixels.setRoi(square);
        pixels.setInterpolationMethod(FloatProcessor.BILINEAR);
        return Optional.of((float[]) pixels.resize(32, 32, true).getPixels());
    }
}
