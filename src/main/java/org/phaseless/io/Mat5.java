package org.phaseless.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Sparse;
import us.hebi.matlab.mat.types.Struct;

/**
 * MATLAB's files up to version 7, in MATLAB's axis order. A struct's fields are named STRUCT/FIELD.
 */
final class Mat5 implements Archive {
    private final MatFile file;

    Mat5(Path path) throws IOException {
        file = us.hebi.matlab.mat.format.Mat5.readFromFile(path.toFile());
    }

    @Override
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        file.getEntries().forEach(entry -> collect(entry.getName(), entry.getValue(), entries));
        return entries;
    }

    private static void collect(
            String name, us.hebi.matlab.mat.types.Array value, List<Entry> entries) {
        if (value instanceof Struct struct && struct.getNumElements() == 1) {
            struct.getFieldNames()
                    .forEach(field -> collect(name + "/" + field, struct.get(field), entries));
        } else if (value instanceof Matrix matrix
                && !(value instanceof Sparse)
                && matrix.getNumElements() > 0) {
            entries.add(
                    new Entry(
                            name,
                            value.getDimensions(),
                            (matrix.isComplex() ? "complex " : "") + value.getType(),
                            () -> read(matrix)));
        } else {
            entries.add(new Entry(name, value.getDimensions(), value.getType().toString(), null));
        }
    }

    private static NdArray read(Matrix matrix) {
        int size = NdArray.size(matrix.getDimensions());
        Matcher integer = Pattern.compile("(?i)(u?)int(\\d+)").matcher(matrix.getType().toString());
        Details details =
                integer.matches() && !matrix.isLogical()
                        ? Details.ofIntegers(
                                Integer.parseInt(integer.group(2)), integer.group(1).isEmpty())
                        : Details.NONE;
        return new NdArray(
                        NdArray.unnamed(matrix.getDimensions()).reversed(),
                        Vectors.of(size, matrix::getDouble),
                        matrix.isComplex() ? Vectors.of(size, matrix::getImaginaryDouble) : null,
                        details)
                .transposed();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
