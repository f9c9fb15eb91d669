package org.phaseless.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;

/**
 * NumPy's .npy: any version, byte order and axis order, of booleans, integers, floats or complex.
 */
final class Npy {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int LONGEST_HEADER = 65_536;
    private static final int BUFFER_BYTES = 1 << 18;
    private static final Pattern TYPE =
            Pattern.compile(
                    "['\"]descr['\"]\\s*:\\s*['\"]([<>|=]?)(b1|[iu][1248]|f[248]|c8|c16)['\"]");
    private static final Pattern SHAPE =
            Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(([\\d\\sL,]*)\\)");
    private static final Pattern FORTRAN = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*True");

    private Npy() {}

    /** Opens the bytes of a .npy file. */
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    /** Reads the header of a file of so many bytes. */
    static Archive.Entry entry(String name, Opener file, long length) throws IOException {
        String header;
        try (InputStream in = file.open()) {
            header = header(in);
        }
        Matcher type = TYPE.matcher(header);
        Matcher lengths = SHAPE.matcher(header);
        if (!type.find() || !lengths.find()) {
            return new Archive.Entry(name, new int[0], "objects, text or records", null);
        }
        int[] shape =
                Pattern.compile("\\d+")
                        .matcher(lengths.group(1))
                        .results()
                        .mapToInt(digits -> (int) Double.parseDouble(digits.group()))
                        .toArray();
        return new Archive.Entry(
                name,
                shape,
                type.group(2),
                () -> {
                    if (length - header.length()
                            < (long) NdArray.size(shape)
                                    * Integer.parseInt(type.group(2).substring(1))) {
                        throw new EOFException();
                    }
                    try (InputStream in = file.open()) {
                        boolean fortran = FORTRAN.matcher(header(in)).find();
                        NdArray array =
                                values(
                                        in,
                                        fortran
                                                ? NdArray.unnamed(shape).reversed()
                                                : NdArray.unnamed(shape),
                                        type.group(2),
                                        type.group(1).equals(">")
                                                ? ByteOrder.BIG_ENDIAN
                                                : ByteOrder.LITTLE_ENDIAN);
                        return fortran ? array.transposed() : array;
                    }
                });
    }

    private static NdArray values(InputStream in, List<Axis> axes, String type, ByteOrder order)
            throws IOException {
        int size = NdArray.size(Axis.shape(axes));
        int bytes = Integer.parseInt(type.substring(1));
        float[] real = new float[size];
        float[] imaginary = type.startsWith("c") ? new float[size] : null;
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(order);
        for (int first = 0; first < size; first += BUFFER_BYTES / bytes) {
            int count = Math.min(size - first, BUFFER_BYTES / bytes);
            decode(
                    fill(in, buffer.clear().limit(count * bytes)),
                    type,
                    first,
                    count,
                    real,
                    imaginary);
        }
        return new NdArray(
                axes,
                real,
                imaginary,
                type.matches("[iu].")
                        ? Details.ofIntegers(8 * bytes, type.startsWith("i"))
                        : Details.NONE);
    }

    private static String header(InputStream in) throws IOException {
        ByteBuffer start = fill(in, ByteBuffer.allocate(MAGIC.length() + 2));
        if (!new String(start.array(), StandardCharsets.ISO_8859_1).startsWith(MAGIC)) {
            throw new IOException("it is not a NumPy file");
        }
        boolean wide = start.get(MAGIC.length()) > 1;
        ByteBuffer size =
                fill(in, ByteBuffer.allocate(wide ? 4 : 2).order(ByteOrder.LITTLE_ENDIAN));
        int length = wide ? size.getInt() : size.getChar();
        if (length < 0 || length > LONGEST_HEADER) {
            throw new IOException("its header is damaged");
        }
        return new String(
                fill(in, ByteBuffer.allocate(length)).array(), StandardCharsets.ISO_8859_1);
    }

    private static ByteBuffer fill(InputStream in, ByteBuffer buffer) throws IOException {
        if (in.readNBytes(buffer.array(), buffer.arrayOffset(), buffer.limit()) < buffer.limit()) {
            throw new EOFException();
        }
        return buffer;
    }

    private static void decode(
            ByteBuffer bytes,
            String type,
            int first,
            int count,
            float[] real,
            float @Nullable [] imaginary) {
        if (type.equals("f4")) {
            bytes.asFloatBuffer().get(real, first, count);
            return;
        }
        // What cameras and masks come as is worth a loop of its own.
        if (type.equals("u2")) {
            char[] counts = new char[count];
            bytes.asCharBuffer().get(counts);
            for (int i = 0; i < count; i++) {
                real[first + i] = counts[i];
            }
            return;
        }
        if (imaginary != null && type.equals("c8")) {
            float[] pairs = new float[2 * count];
            bytes.asFloatBuffer().get(pairs);
            for (int i = 0; i < count; i++) {
                real[first + i] = pairs[2 * i];
                imaginary[first + i] = pairs[2 * i + 1];
            }
            return;
        }
        ToDoubleFunction<ByteBuffer> next =
                switch (type) {
                    case "b1", "u1" -> b -> Byte.toUnsignedInt(b.get());
                    case "i1" -> ByteBuffer::get;

                    case "i2" -> ByteBuffer::getShort;
                    case "u4" -> b -> (double) Integer.toUnsignedLong(b.getInt());
                    case "i4" -> ByteBuffer::getInt;
                    case "u8" -> b -> unsigned(b.getLong());
                    case "i8" -> b -> (double) b.getLong();
                    case "f2" -> b -> Float.float16ToFloat(b.getShort());

                    default -> ByteBuffer::getDouble;
                };
        for (int i = first; i < first + count; i++) {
            real[i] = (float) next.applyAsDouble(bytes);
            if (imaginary != null) {
                imaginary[i] = (float) next.applyAsDouble(bytes);
            }
        }
    }

    private static double unsigned(long value) {
        return (double) value + (value < 0 ? 0x1p64 : 0);
    }

    /** Writes float32 or complex64. */
    static void write(NdArray array, OutputStream out) throws IOException {
        float[] imaginary = array.imaginary();
        String lengths =
                Arrays.stream(array.shape())
                        .mapToObj(length -> length + ",")
                        .collect(Collectors.joining(" "));
        String header =
                "{'descr': '<"
                        + (imaginary == null ? "f4" : "c8")
                        + "', 'fortran_order': False, 'shape': ("
                        + lengths
                        + "), }";
        // The data starts at a multiple of 64 bytes, after ten bytes of preamble and a newline.
        header += " ".repeat(Math.floorMod(-11 - header.length(), 64)) + "\n";
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        buffer.put((MAGIC + "\1\0").getBytes(StandardCharsets.ISO_8859_1))
                .putChar((char) header.length())
                .put(header.getBytes(StandardCharsets.ISO_8859_1));

        for (int i = 0; i < array.real().length; i++) {
            if (!buffer.hasRemaining()) {
                out.write(buffer.clear().array());
            }
            buffer.putFloat(array.real()[i]);
            if (imaginary != null) {
                buffer.putFloat(imaginary[i]);
            }
        }
        out.write(buffer.array(), 0, buffer.position());
    }
}
