package org.phaseless.fiji;

import ij.IJ;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the worker's files and a Java that can run it. */
final class Installation {
    private static final int JAVA_VERSION = 25;
    private static final Pattern RELEASE = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    private Installation() {}

    static List<String> workerCommand() throws IOException {
        Path home = home();
        List<String> command =
                new ArrayList<>(
                        List.of(
                                java(home).toString(),
                                "@" + home.resolve("jvm.options"),
                                "-XX:CompilerDirectivesFile=" + home.resolve("jit.json")));
        Arrays.stream(setting("phaseless.java.options").split("\\s+", -1))
                .filter(word -> !word.isEmpty())
                .forEach(command::add);
        command.addAll(
                List.of(
                        "-cp",
                        home.resolve("jars") + File.separator + "*",
                        "org.phaseless.worker.Worker"));
        return command;
    }

    /** A system property, or else the environment variable of the same name in capitals. */
    private static String setting(String property) {
        return System.getProperty(
                property,
                System.getenv()
                        .getOrDefault(property.toUpperCase(Locale.ROOT).replace('.', '_'), ""));
    }

    /** The folder lib/phaseless, beside the plugins folder that holds this jar. */
    private static Path home() throws IOException {
        if (!setting("phaseless.home").isEmpty()) {
            return Path.of(setting("phaseless.home"));
        }
        Path jar;
        try {
            jar =
                    Path.of(
                            Installation.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
        for (Path folder = jar.getParent(); folder != null; folder = folder.getParent()) {
            if (Files.isRegularFile(folder.resolve("lib/phaseless/jvm.options"))) {
                return folder.resolve("lib/phaseless");
            }
        }
        throw new IOException(
                "the folder 'lib/phaseless' is missing beside 'plugins'; unpack the whole of"
                        + " phaseless-fiji.zip into the host's folder");
    }

    private static Path java(Path home) throws IOException {
        List<Path> homes = new ArrayList<>();
        Stream.of(
                        setting("phaseless.java.home"),
                        home.resolve("runtime").toString(),
                        System.getProperty("java.home"),
                        System.getenv().getOrDefault("JAVA_HOME", ""))
                .filter(name -> !name.isEmpty())
                .map(Path::of)
                .forEach(homes::add);
        String program = IJ.isWindows() ? "java.exe" : "java";
        for (String folder :
                System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            File onPath = new File(folder, program);
            if (onPath.isFile()) {
                homes.add(onPath.toPath().toRealPath().resolve("../..").normalize());
            }
        }
        for (Path candidate : homes) {
            Path release = candidate.resolve("release");
            Matcher version =
                    RELEASE.matcher(Files.isRegularFile(release) ? Files.readString(release) : "");
            if (version.find() && Integer.parseInt(version.group(1)) >= JAVA_VERSION) {
                File java = candidate.resolve("bin").resolve(program).toFile();
                // An update site, and some programs that unpack zips, do not keep the right to
                // execute.
                if (java.canExecute() || java.setExecutable(true)) {
                    return java.toPath();
                }
            }
        }
        throw new IOException(
                "Java "
                        + JAVA_VERSION
                        + " was not found; install it and put it on the PATH, or copy it to "
                        + home.resolve("runtime"));
    }
}
