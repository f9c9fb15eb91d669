package org.phaseless.io;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** HDF5, and with it CXI and MATLAB's version 7.3, whose axes are put back in MATLAB's order. */
final class Hdf5 implements Archive {
    private static final int DEEPEST = 32;
    private static final int MOST_ENTRIES = 100_000;

    private final HdfFile file;
    private final boolean matlab;

    Hdf5(Path path, boolean matlab) {
        file = new HdfFile(path);
        this.matlab = matlab;
    }

    @Override
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        collect(file, "", new HashSet<>(), entries);
        return entries;
    }

    private void collect(Group group, String prefix, Set<Long> above, List<Entry> entries) {
        if (above.size() < DEEPEST
                && entries.size() < MOST_ENTRIES
                && above.add(group.getAddress())) {
            group.getChildren()
                    .forEach((name, child) -> {
                        Node node =
                                child instanceof Link link && !link.isBrokenLink()
                                        ? link.getTarget()
                                        : child;
                        if (node instanceof Dataset dataset) {
                            entries.add(entry(prefix + name, dataset));
                        } else if (node instanceof Group inner && !name.startsWith("#")) {
                            collect(inner, prefix + name + "/", above, entries);
                        }
                    });
            above.remove(group.getAddress());
        }
    }

    private Entry entry(String name, Dataset dataset) {
        int[] stored = dataset.getDimensions();
        Attribute kind = dataset.getAttribute("MATLAB_class");
        boolean complex =
                dataset.getDataType() instanceof CompoundDataType parts
                        && parts.getMembers().size() == 2
                        && parts.getMembers().getFirst().getName().matches("(?i)r(e(al)?)?");
        boolean numbers =
                (complex
                                || dataset.getDataType() instanceof FixedPoint
                                || dataset.getDataType() instanceof FloatingPoint
                                || isBoolean(dataset))
                        && dataset.getSize() > 0
                        && dataset.getAttribute("MATLAB_empty") == null
                        && (kind == null
                                || String.valueOf(kind.getData())
                                        .matches("double|single|logical|u?int\\d+"));
        String type =
                kind != null
                        ? String.valueOf(kind.getData())
                        : !numbers
                                ? "not numbers"
                                : dataset.getDataType() instanceof FixedPoint integer
                                        ? (integer.isSigned() ? "int" : "uint")
                                                + 8 * integer.getSize()
                                        : isBoolean(dataset)
                                                ? "bool"
                                                : "float"
                                                        + dataset.getDataType().getSize()
                                                                * (complex ? 4 : 8);
        return new Entry(
                name,
                matlab ? Axis.shape(NdArray.unnamed(stored).reversed()) : stored,
                (complex ? "complex " : "") + type,
                numbers ? () -> matlab ? read(dataset).transposed() : read(dataset) : null);
    }

    private static boolean isBoolean(Dataset dataset) {
        return dataset.getDataType() instanceof EnumDataType values
                && Set.copyOf(values.getEnumMapping().values()).equals(Set.of("TRUE", "FALSE"));
    }

    static NdArray read(Dataset dataset) throws IOException {
        int[] shape = dataset.getDimensions();
        NdArray.size(shape);
        if (dataset.getSizeInBytes() > Integer.MAX_VALUE) {
            throw new IOException("its array '" + dataset.getPath() + "' is larger than 2 GB");
        }
        if (dataset.isEmpty()) {
            throw new IOException("nothing was written into its array '" + dataset.getPath() + "'");
        }
        Object data =
                dataset.isScalar() || dataset.isCompound()
                        ? dataset.getData()
                        : dataset.getDataFlat();
        if (data instanceof Map<?, ?> parts) {
            List<float[]> both = parts.values().stream().map(Hdf5::floats).toList();
            return new NdArray(NdArray.unnamed(shape), both.getFirst(), both.getLast());
        }
        return new NdArray(
                NdArray.unnamed(shape),
                floats(data),
                null,
                dataset.getDataType() instanceof FixedPoint integer
                        ? Details.ofIntegers(8 * integer.getSize(), integer.isSigned())
                        : Details.NONE);
    }

    private static float[] floats(Object data) {
        return switch (data) {
            case float[] values -> values;
            case int[] values -> {
                float[] floats = new float[values.length];
                for (int i = 0; i < floats.length; i++) {
                    floats[i] = values[i];
                }
                yield floats;
            }
            case short[] values -> Vectors.of(values.length, i -> values[i]);
            case double[] values -> Vectors.of(values.length, i -> values[i]);
            default -> {
                double[] values = doubles(data).toArray();
                yield Vectors.of(values.length, i -> values[i]);
            }
        };
    }

    /** The numbers in a scalar or a nested array. */
    static DoubleStream doubles(Object data) {
        return switch (data) {
            case Number number -> DoubleStream.of(number.doubleValue());
            case String truth -> DoubleStream.of(truth.equals("TRUE") ? 1 : 0);
            case double[] values -> Arrays.stream(values);
            case Object[] rows -> Arrays.stream(rows).flatMapToDouble(Hdf5::doubles);
            default ->
                    IntStream.range(0, Array.getLength(data))
                            .mapToDouble(i -> Array.getDouble(data, i));
        };
    }

    @Override
    public Optional<Reader> main() {
        return new Cxi(file).frames();
    }

    @Override
    public void close() {
        file.close();
    }
}
