package org.phaseless.prior;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.phaseless.BadInputException;

/** Finds a prior's folder from what the user typed: a shipped prior's name, or a path. */
public final class Priors {
    public static final String NONE = "none";
    public static final String TV = "tv";
    public static final String SPARSE = "sparse";
    public static final String DIGITS = "digits";
    public static final String NUCLEI = "nuclei";
    public static final String BLOOD_CELLS = "blood-cells";
    public static final String NUCLEUS = "nucleus";

    private static final List<String> SHIPPED = List.of(DIGITS, NUCLEI, BLOOD_CELLS, NUCLEUS);
    private static final String MODEL = "saved_model.pb";

    /** Priors that were sent to this process, by the name that they have where they came from. */
    private static final Map<String, Path> RECEIVED = new ConcurrentHashMap<>();

    private static final Set<String> VERSIONS = new HashSet<>();

    private Priors() {}

    /**
     * A zip of the prior's folder, to send to another process; empty for one that needs no sending.
     */
    public static byte[] packed(String prior) {
        return isName(prior)
                ? new byte[0]
                : inFolder(
                        prior,
                        folder -> {
                            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                            try (ZipOutputStream zip = new ZipOutputStream(bytes);
                                    Stream<Path> tree = Files.walk(folder)) {
                                for (Path file : tree.filter(Files::isRegularFile).toList()) {
                                    zip.putNextEntry(
                                            new ZipEntry(
                                                    folder.relativize(file)
                                                            .toString()
                                                            .replace('\\', '/')));
                                    Files.copy(file, zip);
                                }
                            } catch (IOException e) {
                                throw new BadInputException(
                                        "The prior '%s' cannot be read: %s.",
                                        prior, e.getMessage());
                            }
                            return bytes.toByteArray();
                        });
    }

    /** From now on, the name stands for this zip. It is stored once for each version. */
    public static synchronized void receive(String prior, String version, byte[] zip) {
        try {
            if (VERSIONS.add(prior + version)) {
                Path file = Files.write(Files.createTempFile("phaseless", ".zip"), zip);
                file.toFile().deleteOnExit();
                RECEIVED.put(prior, file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The prior cannot be stored: " + e.getMessage() + ".", e);
        }
    }

    public static boolean isName(String prior) {
        return !isLearnt(prior) || SHIPPED.contains(prior);
    }

    public static boolean isLearnt(String prior) {
        return !List.of(NONE, TV, SPARSE).contains(prior);
    }

    /** Whether the text names what is, or is meant to be, a network. */
    public static boolean isModel(String text) {
        return (SHIPPED.contains(text) && !new File(text).exists())
                || new File(text, MODEL).exists()
                || text.toLowerCase(Locale.ROOT).matches(".*\\.(zip|keras|pb|pth?|onnx|ckpt)");
    }

    /** Gives the prior's folder to a reader, which must be done with it when it returns. */
    static <T> T inFolder(String prior, Function<Path, T> reader) {
        if (RECEIVED.containsKey(prior)) {
            return inFolder(RECEIVED.get(prior).toString(), reader);
        }
        if (SHIPPED.contains(prior)) {
            return reader.apply(resource("models/" + prior + "/" + MODEL).resolveSibling(""));
        }
        if (!new File(prior).exists()) {
            throw new BadInputException(
                    "The prior '%s' is neither %s, %s, %s, a shipped one (%s) nor a folder that"
                            + " exists.",
                    prior, NONE, TV, SPARSE, String.join(", ", SHIPPED));
        }
        Path path = Path.of(prior);
        if (Files.isDirectory(path) || path.endsWith(MODEL)) {
            return reader.apply(
                    Files.isDirectory(path) ? path : path.toAbsolutePath().resolveSibling(""));
        }
        if (!prior.toLowerCase(Locale.ROOT).endsWith(".zip")) {
            throw notASavedModel(prior, prior);
        }
        try (FileSystem zip = FileSystems.newFileSystem(path, Map.of("accessMode", "readOnly"));
                Stream<Path> tree = Files.walk(zip.getPath("/"))) {
            List<Path> files = tree.filter(file -> !file.toString().contains("__MACOSX")).toList();
            List<Path> models = files.stream().filter(file -> file.endsWith(MODEL)).toList();
            if (models.size() > 1) {
                throw new BadInputException(
                        "'%s' holds several SavedModels; unpack it, and name one.", prior);
            }
            return reader.apply(
                    models.stream()
                            .findFirst()
                            .orElseThrow(() -> notASavedModel(prior, files.toString()))
                            .resolveSibling(""));
        } catch (IOException | ProviderNotFoundException e) {
            throw new BadInputException("'%s' is a damaged zip.", prior);
        }
    }

    private static BadInputException notASavedModel(String prior, String names) {
        return new BadInputException(
                names.matches("(?is).*\\.(h5|hdf5|keras)\\b.*")
                        ? "'%s' holds a Keras model or its weights, not a SavedModel; load it in"
                                + " Keras, and save the generator with model.export(\"folder\")."
                        : "'%s' is not a SavedModel, which is a folder or a zip that holds"
                              + " saved_model.pb; export the generator from TensorFlow or Keras as"
                              + " one.",
                prior);
    }

    /** A file that ships under org/phaseless, in the jar or in a folder of classes. */
    public static Path resource(String name) {
        URL url = Objects.requireNonNull(Priors.class.getResource("/org/phaseless/" + name), name);
        try {
            URI uri = url.toURI();
            if (uri.getScheme().equals("jar")) {
                mount(uri);
            }
            return Path.of(uri);
        } catch (URISyntaxException | IOException e) {
            throw new IllegalStateException("The installation is damaged: " + url, e);
        }
    }

    private static void mount(URI jar) throws IOException {
        try {
            FileSystems.newFileSystem(jar, Map.of("accessMode", "readOnly"));
        } catch (FileSystemAlreadyExistsException _) {
            // It stays mounted for the life of the process.
        }
    }
}
