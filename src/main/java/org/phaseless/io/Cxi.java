package org.phaseless.io;

import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** A CXI file's frames, with its geometry in micrometres as their companions (Maia, 2012). */
final class Cxi {
    private static final String DETECTOR = "entry_1/instrument_1/detector_1/";
    private static final String SOURCE = "entry_1/instrument_1/source_1/";

    /** Planck's constant times the speed of light, in joule metres. */
    private static final double HC = 1.98644586e-25;

    /** The bit of a mask that marks signal, and not a fault. */
    private static final long HAS_SIGNAL = 0x1000;

    private final Group root;

    Cxi(Group root) {
        this.root = root;
    }

    private Optional<Dataset> find(String path) {
        Node node = root;
        for (String name : path.split("/", -1)) {
            node = node instanceof Group group ? group.getChild(name) : null;
            node = node instanceof Link link && !link.isBrokenLink() ? link.getTarget() : node;
        }
        return Optional.ofNullable(
                node instanceof Dataset dataset && !dataset.isEmpty() ? dataset : null);
    }

    private Optional<double[]> numbers(String path) {
        return find(path)
                .filter(dataset -> dataset.getJavaType() != String.class)
                .map(dataset -> Hdf5.doubles(dataset.getData()).toArray());
    }

    Optional<Archive.Reader> frames() {
        return find("entry_1/data_1/data")
                .or(() -> find(DETECTOR + "data"))
                .map(data ->
                        () -> {
                            NdArray frames = Hdf5.read(data);
                            return frames.with(
                                    new Details(frames.details().ceiling(), "", geometry()));
                        });
    }

    private Map<String, NdArray> geometry() {
        Map<String, NdArray> found = new LinkedHashMap<>();
        BiConsumer<String, Optional<double[]>> length =
                (name, metres) ->
                        metres.filter(value -> value[0] > 0)
                                .ifPresent(value ->
                                        found.put(
                                                name,
                                                NdArray.of(
                                                        new float[] {(float) (1e6 * value[0])},
                                                        1)));
        length.accept(
                "wavelength",
                numbers(SOURCE + "wavelength")
                        .or(() ->
                                numbers(SOURCE + "energy")
                                        .map(joules -> new double[] {HC / joules[0]})));
        length.accept(
                "distance",
                numbers(DETECTOR + "distance")
                        .or(() ->
                                numbers(DETECTOR + "corner_position")
                                        .map(corner -> new double[] {corner[corner.length - 1]})));
        length.accept("pixel-width", numbers(DETECTOR + "x_pixel_size"));
        length.accept("pixel-height", numbers(DETECTOR + "y_pixel_size"));
        find(DETECTOR + "mask")
                .ifPresent(mask -> {
                    double[] flags = Hdf5.doubles(mask.getData()).toArray();
                    found.put(
                            "mask",
                            NdArray.of(
                                    Vectors.of(
                                            flags.length,
                                            i -> ((long) flags[i] & ~HAS_SIGNAL) == 0 ? 1 : 0),
                                    mask.getDimensions()));
                });
        numbers("entry_1/sample_1/geometry_1/translation")
                .or(() -> numbers("entry_1/data_1/translation"))
                .or(() -> numbers(DETECTOR + "translation"))
                .filter(moves -> moves.length > 3 && moves.length % 3 == 0)
                .ifPresent(moves -> found.put("positions", positions(moves)));
        return found;
    }

    /**
     * The probe moves against the specimen, along the detector's rows and columns. By default those
     * run along -y and -x.
     */
    private NdArray positions(double[] moves) {
        boolean columnwise =
                find(DETECTOR + "basis_vectors")
                        .map(basis -> basis.getDimensions()[0] == 3)
                        .orElse(false);
        double[] basis =
                numbers(DETECTOR + "basis_vectors")
                        .filter(values -> values.length == 6)
                        .orElse(new double[] {0, -1, 0, -1, 0, 0});
        Map<String, NdArray> columns = new LinkedHashMap<>();
        for (int axis = 0; axis < 2; axis++) {
            int which = axis;
            double[] along =
                    IntStream.range(0, 3)
                            .mapToDouble(k -> basis[columnwise ? 2 * k + which : 3 * which + k])
                            .toArray();
            double norm = Math.hypot(Math.hypot(along[0], along[1]), along[2]);
            columns.put(
                    axis == 0 ? "y_um" : "x_um",
                    NdArray.of(
                            Vectors.of(
                                    moves.length / 3,
                                    j ->
                                            -1e6
                                                    * IntStream.range(0, 3)
                                                            .mapToDouble(k ->
                                                                    (moves[3 * j + k] - moves[k])
                                                                            * along[k])
                                                            .sum()
                                                    / norm),
                            moves.length / 3));
        }
        return NdArray.of(new float[1], 1).with(Details.with(columns));
    }
}
