package org.phaseless.protocol;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One message between Fiji and the worker, on the worker's standard streams: a type and text values
 * in order. Pixels travel beside it, in {@link ArrayFile}s.
 */
public record Message(Type type, Map<String, String> values) {
    /** Starts every message. Its last byte is the protocol's version. */
    private static final int MAGIC = 0x50484c02;

    private static final int LONGEST_TEXT = 1 << 24;

    /** Prefixes of the keys that hold an option's text, and the file of an array. */
    public static final String OPTION = "option.";

    public static final String ARRAY = "array.";

    /** The prefix of the keys that become a result's properties. */
    public static final String PROPERTY = "property.";

    /**
     * To the worker: RUN and CANCEL. From it: any PROGRESS, PREVIEW and ROW, then DONE, REFUSED,
     * FAILED or CANCELLED.
     */
    public enum Type {
        /** Has command, folder for the job's files, options and arrays. */
        RUN,
        CANCEL,
        /** Has fraction and stage. */
        PROGRESS,
        /** Has an array, and the residual. It is sent only if RUN has preview. */
        PREVIEW,
        /** One image's assessment, by the columns of the table. */
        ROW,
        /** Has arrays, notes and, for a reconstruction, properties and the report. */
        DONE,
        /** Bad input. Has text. */
        REFUSED,
        /** Any other failure. Has text. */
        FAILED,
        CANCELLED,
        /** One option of a stored schema. */
        FIELD
    }

    public Message {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /** The value of a key, or empty if it has none. */
    public String get(String key) {
        return values.getOrDefault(key, "");
    }

    /** The values whose keys have a prefix, by the rest of their key. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** Writes the message whole, even if other threads write to the stream too. */
    public void write(OutputStream stream) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(MAGIC);
        out.writeUTF(type.name());
        out.writeInt(values.size());
        for (Map.Entry<String, String> entry : values.entrySet()) {
            for (String text : List.of(entry.getKey(), entry.getValue())) {
                byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
                out.writeInt(encoded.length);
                out.write(encoded);
            }
        }
        synchronized (stream) {
            bytes.writeTo(stream);
            stream.flush();
        }
    }

    /** Reads the next message; {@link EOFException} means that the other side has gone. */
    public static Message read(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        if (in.readInt() != MAGIC) {
            throw new IOException("not a message of this version of Phaseless");
        }
        String name = in.readUTF();
        Type type =
                Arrays.stream(Type.values())
                        .filter(known -> known.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new IOException("unknown message " + name));
        Map<String, String> values = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(text(in), text(in));
        }
        return new Message(type, values);
    }

    private static String text(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > LONGEST_TEXT) {
            throw new IOException("damaged message");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
