package org.phaseless.fiji;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ij.IJ;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.Fixtures;
import org.phaseless.Folders;

/**
 * Real ImageJ in a folder of its own, with the built zip unpacked into it, and an old protobuf on
 * its class path.
 */
final class Host {
    private static final String OWN_JAVA = System.getProperty("java.home");

    /**
     * The host's Java, such as the Java 21 that Fiji ships. Headless hosts have the build's, so
     * both are tried.
     */
    private static final String FIJIS_JAVA = System.getProperty("host.java.home", OWN_JAVA);

    static final Path FOLDER = Path.of("target/host with space").toAbsolutePath();

    static {
        try {
            Folders.delete(FOLDER);
            Fixtures.unpack(Path.of("target/phaseless-fiji.zip"), FOLDER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Host() {}

    /** Runs a macro file in batch mode, and returns what it printed. */
    static String macro(boolean display, Path macro, Path folder)
            throws IOException, InterruptedException {
        return java(
                display,
                jarOf(IJ.class),
                folder,
                "ij.ImageJ",
                "-port0",
                "-batch",
                macro.toString(),
                folder.toString());
    }

    /**
     * Runs a test's own class inside a host that has ImageJ, the plugin jar and the given
     * libraries.
     */
    static String program(Class<?> main, Path folder, Class<?>... libraries)
            throws IOException, InterruptedException {
        String classPath =
                Stream.concat(
                                Stream.of(
                                        jarOf(IJ.class),
                                        FOLDER.resolve("plugins/Phaseless_.jar").toString()),
                                Arrays.stream(libraries).map(Host::jarOf))
                        .collect(Collectors.joining(File.pathSeparator));
        // From source, so that the host's Java compiles it, whichever that is.
        return java(
                true,
                classPath,
                folder,
                Path.of("src/test/java", main.getName().replace('.', '/') + ".java")
                        .toAbsolutePath()
                        .toString(),
                folder.toString());
    }

    private static String java(boolean display, String classPath, Path folder, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        if (display) {
            assumeTrue(
                    Files.isExecutable(Path.of("/usr/bin/xvfb-run")),
                    "Skipped, as xvfb-run is not installed.");
            command.addAll(List.of("xvfb-run", "-a", "-s", "-screen 0 1280x900x24"));
        }
        Path temporary = Files.createDirectories(folder.resolve("tmp"));
        command.addAll(
                List.of(
                        Path.of(display ? FIJIS_JAVA : OWN_JAVA, "bin/java").toString(),
                        "-Djava.awt.headless=" + !display,
                        "-Dplugins.dir=" + FOLDER,
                        "-Duser.home=" + folder,
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        classPath
                                + File.pathSeparator
                                + Path.of("target/host-jars").toAbsolutePath()
                                + "/*"));
        command.addAll(List.of(arguments));
        String output = run(command, folder);
        // The worker of a host that died tidies up after it.
        Supplier<String[]> left =
                () -> temporary.toFile().list((_, name) -> name.startsWith("phaseless"));
        for (int waited = 0; left.get().length > 0 && waited < 300; waited++) {
            Thread.sleep(100);
        }
        assertThat(left.get()).as("temporary files").isEmpty();
        return output;
    }

    static String run(List<String> command, Path folder) throws IOException, InterruptedException {
        Path log = Files.createTempFile(folder, "log", ".txt");
        Process process =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        if (!process.waitFor(100, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        int status = process.waitFor();
        assertThat(status).as(Files.readString(log)).isZero();
        return Files.readString(log);
    }

    private static String jarOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
