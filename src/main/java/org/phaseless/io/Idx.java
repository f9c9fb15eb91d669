package org.phaseless.io;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.phaseless.image.NdArray;

/** MNIST's IDX format, of unsigned bytes, plain or gzipped. */
final class Idx {
    private static final int UNSIGNED_BYTES = 0x08;

    private Idx() {}

    static NdArray read(Path file) throws IOException {
        boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
        try (InputStream raw = Files.newInputStream(file);
                DataInputStream in =
                        new DataInputStream(zipped ? new GZIPInputStream(raw, 1 << 16) : raw)) {
            int magic = in.readInt();
            if (magic >>> 8 != UNSIGNED_BYTES) {
                throw new IOException("it is not an IDX file of unsigned bytes");
            }
            int[] shape = new int[magic & 0xff];
            for (int i = 0; i < shape.length; i++) {
                shape[i] = in.readInt();
            }
            byte[] bytes = in.readNBytes(NdArray.size(shape));
            if (bytes.length < NdArray.size(shape)) {
                throw new EOFException();
            }
            float[] values = new float[bytes.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = Byte.toUnsignedInt(bytes[i]);
            }
            return NdArray.of(values, shape);
        }
    }
}
