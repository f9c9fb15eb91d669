package org.phaseless.prior;
import java.util.List;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.phaseless.BadInputException;

/** Finds a prior's folder from what the user typed: a shipped prior's name, or a path. */
public final class Priors {
    public static final String NONE = "none";
    public static final String TV = "tv"; public static final String DIGITS = "digits";

    private Priors() {}

    public static boolean isName(String prior) {
        return List.of(NONE, TV, DIGITS).contains(prior);
    }

    static Path folder(String prior) {
        if (isName(prior)) {
            return resource("models/" + prior + "/saved_model.pb").resolveSibling("");
        }
        if (!new File(prior).exists()) {
            throw new BadInputException(
                    "The prior '%s' is neither %s, %s, %s nor a folder that exists.", prior, NONE, TV, DIGITS);
        }
        return Path.of(prior);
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
