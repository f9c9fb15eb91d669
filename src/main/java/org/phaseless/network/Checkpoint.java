package org.phaseless.network;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;
import org.tensorflow.proto.BundleEntryProto;
import org.tensorflow.proto.BundleHeaderProto;
import org.tensorflow.proto.TensorProto;

/**
 * The weights of a SavedModel, read without TensorFlow's native library, which takes a second to
 * load. {@code variables.index} is an uncompressed LevelDB table whose values say where each tensor
 * lies in the data files.
 */
final class Checkpoint {
    private static final int FOOTER_BYTES = 48;
    private static final int CRC_MASK = 0xa282ead8;

    private final Path folder;
    private final Map<String, byte[]> entries = new HashMap<>();

    Checkpoint(Path folder) throws IOException {
        this.folder = folder;
        byte[] table = Files.readAllBytes(folder.resolve("variables.index"));
        try {
            CodedInputStream footer =
                    CodedInputStream.newInstance(table, table.length - FOOTER_BYTES, FOOTER_BYTES);
            footer.readUInt64(); // The offset and size of the meta block, which is empty.
            footer.readUInt64();
            for (byte[] handle : block(table, footer).values()) {
                entries.putAll(block(table, CodedInputStream.newInstance(handle)));
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new IOException("variables.index is damaged", e);
        }
    }

    /** Reads the block whose offset and size come next. Each key repeats a prefix of the last. */
    private static Map<String, byte[]> block(byte[] table, CodedInputStream handle)
            throws IOException {
        int offset = (int) handle.readUInt64();
        int size = (int) handle.readUInt64();
        int restarts =
                ByteBuffer.wrap(table)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getInt(offset + size - Integer.BYTES);
        CodedInputStream in =
                CodedInputStream.newInstance(table, offset, size - (restarts + 1) * Integer.BYTES);
        Map<String, byte[]> pairs = new HashMap<>();
        ByteString key = ByteString.EMPTY;
        while (!in.isAtEnd()) {
            int shared = in.readUInt32();
            int fresh = in.readUInt32();
            int valueSize = in.readUInt32();
            key = key.substring(0, shared).concat(ByteString.copyFrom(in.readRawBytes(fresh)));
            pairs.put(key.toStringUtf8(), in.readRawBytes(valueSize));
        }
        return pairs;
    }

    TensorProto tensor(String key) throws IOException {
        BundleEntryProto entry = BundleEntryProto.parseFrom(entry(key));
        int shards = BundleHeaderProto.parseFrom(entry("")).getNumShards();
        Path file =
                folder.resolve(
                        String.format(
                                Locale.ROOT,
                                "variables.data-%05d-of-%05d",
                                entry.getShardId(),
                                shards));
        ByteString content;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(entry.getOffset());
            content = ByteString.copyFrom(in.readNBytes((int) entry.getSize()));
        }
        CRC32C checksum = new CRC32C();
        checksum.update(content.asReadOnlyByteBuffer());
        if (Integer.rotateRight((int) checksum.getValue(), 15) + CRC_MASK != entry.getCrc32C()) {
            throw new IOException("the checksum of " + key + " is wrong");
        }
        return TensorProto.newBuilder()
                .setDtype(entry.getDtype())
                .setTensorShape(entry.getShape())
                .setTensorContent(content)
                .build();
    }

    private byte[] entry(String key) throws IOException {
        byte[] entry = entries.get(key);
        if (entry == null) {
            throw new IOException("the index has no entry '" + key + "'");
        }
        return entry;
    }
}
