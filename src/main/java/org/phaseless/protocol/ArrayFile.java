package org.phaseless.protocol;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;

/** An array with its axes in a temporary file, on its way between Fiji and the worker. */
public final class ArrayFile {
    private static final int BUFFER_FLOATS = 1 << 16;

    private ArrayFile() {}

    /** Writes each array into the folder, and adds its file to a message's values. */
    public static void writeAll(
            Map<String, NdArray> arrays, Path folder, Map<String, String> values)
            throws IOException {
        for (Map.Entry<String, NdArray> array : arrays.entrySet()) {
            Path file = Files.createTempFile(folder, null, null);
            try (DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
                write(array.getValue(), out);
            }
            values.put(Message.ARRAY + array.getKey(), file.toString());
        }
    }

    /** Reads the arrays that a message names, in its order, and deletes their files. */
    public static Map<String, NdArray> readAll(Message message) throws IOException {
        Map<String, NdArray> arrays = new LinkedHashMap<>();
        for (Map.Entry<String, String> file : message.under(Message.ARRAY).entrySet()) {
            try (DataInputStream in =
                    new DataInputStream(
                            new BufferedInputStream(
                                    Files.newInputStream(Path.of(file.getValue()))))) {
                arrays.put(file.getKey(), read(in));
            }
            Files.delete(Path.of(file.getValue()));
        }
        return arrays;
    }

    private static void write(NdArray array, DataOutputStream out) throws IOException {
        out.writeInt(array.rank());
        for (Axis axis : array.axes()) {
            out.writeUTF(axis.name());
            out.writeInt(axis.size());
            out.writeDouble(axis.step());
            out.writeUTF(axis.unit());
        }
        float[] imaginary = array.imaginary();
        out.writeBoolean(imaginary != null);
        ByteBuffer buffer =
                ByteBuffer.allocate(BUFFER_FLOATS * Float.BYTES).order(ByteOrder.nativeOrder());
        for (float[] part :
                imaginary == null ? List.of(array.real()) : List.of(array.real(), imaginary)) {
            for (int from = 0; from < part.length; from += BUFFER_FLOATS) {
                int count = Math.min(BUFFER_FLOATS, part.length - from);
                buffer.asFloatBuffer().put(part, from, count);
                out.write(buffer.array(), 0, count * Float.BYTES);
            }
        }
        out.writeFloat(array.details().ceiling());
        out.writeUTF(array.details().unit());
        out.writeInt(array.details().companions().size());
        for (Map.Entry<String, NdArray> companion : array.details().companions().entrySet()) {
            out.writeUTF(companion.getKey());
            write(companion.getValue(), out);
        }
    }

    private static NdArray read(DataInputStream in) throws IOException {
        List<Axis> axes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            axes.add(new Axis(in.readUTF(), in.readInt(), in.readDouble(), in.readUTF()));
        }
        boolean complex = in.readBoolean();
        int size = NdArray.size(Axis.shape(axes));
        Map<String, NdArray> companions = new LinkedHashMap<>();
        NdArray array =
                new NdArray(
                        axes,
                        floats(in, size),
                        complex ? floats(in, size) : null,
                        new Details(in.readFloat(), in.readUTF(), companions));
        for (int left = in.readInt(); left > 0; left--) {
            companions.put(in.readUTF(), read(in));
        }
        return array;
    }

    private static float[] floats(DataInputStream in, int size) throws IOException {
        float[] values = new float[size];
        ByteBuffer buffer =
                ByteBuffer.allocate(BUFFER_FLOATS * Float.BYTES).order(ByteOrder.nativeOrder());
        for (int from = 0; from < size; from += BUFFER_FLOATS) {
            int count = Math.min(BUFFER_FLOATS, size - from);
            in.readFully(buffer.array(), 0, count * Float.BYTES);
            buffer.asFloatBuffer().get(values, from, count);
        }
        return values;
    }
}
