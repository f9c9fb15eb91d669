package org.phaseless.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.phaseless.image.NdArray;

/** NumPy's .npz: a zip of .npy files. */
final class Npz implements Archive {
    private static final String SUFFIX = ".npy";

    private final ZipFile zip;

    Npz(Path file) throws IOException {
        zip = new ZipFile(file.toFile());
    }

    @Override
    public List<Entry> entries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (ZipEntry member :
                zip.stream().filter(candidate -> candidate.getName().endsWith(SUFFIX)).toList()) {
            entries.add(
                    Npy.entry(
                            member.getName()
                                    .substring(0, member.getName().length() - SUFFIX.length()),
                            () -> zip.getInputStream(member),
                            member.getSize()));
        }
        return entries;
    }

    static void write(Map<String, NdArray> arrays, Path file) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, NdArray> array : arrays.entrySet()) {
                ZipEntry member = new ZipEntry(array.getKey() + SUFFIX);
                member.setTime(0);
                out.putNextEntry(member);
                Npy.write(array.getValue(), out);
            }
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
