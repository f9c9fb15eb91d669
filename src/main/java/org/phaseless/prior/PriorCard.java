package org.phaseless.prior;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;

/**
 * The optional prior.json beside a SavedModel.
 *
 * @param formatVersion of this file
 * @param kind object for a generator of fixed-size images, or field for a denoiser
 * @param outputRange the lowest and the highest value of a pixel
 * @param calibration how real images deviate from the generator's range
 * @param training facts about the training, for people to read
 * @param credit whose images it learnt from
 */
public record PriorCard(
        int formatVersion,
        @Nullable String kind,
        double @Nullable [] outputRange,
        @Nullable Deviation calibration,
        @Nullable Map<String, Object> training,
        @Nullable String credit) {
    public static final String FILE = "prior.json";
    public static final int VERSION = 1;
    static final String FIELD = "field";

    /** The card in a prior's folder, if it has one. */
    static @Nullable PriorCard in(Path folder) {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file)) {
            return null;
        }
        PriorCard card;
        try {
            card = new Gson().fromJson(Files.readString(file), PriorCard.class);
        } catch (IOException | JsonParseException e) {
            throw new BadInputException("'%s' cannot be read as JSON.", file);
        }
        if (card == null || card.formatVersion != VERSION) {
            throw new BadInputException(
                    "'%s' does not have the formatVersion %d, which this release of Phaseless"
                            + " reads.",
                    file, VERSION);
        }
        if (card.calibration != null && !card.calibration.isUsable()) {
            throw new BadInputException(
                    "The calibration in '%s' needs a positive gain and amplitude, and a width from"
                            + " 0 to 16.",
                    file);
        }
        return card;
    }

    /** Writes this file, and a model card for people. */
    public void writeInto(Path folder) throws IOException {
        String rows =
                training == null
                        ? ""
                        : training.entrySet().stream()
                                .map(fact ->
                                        "| " + fact.getKey() + " | " + fact.getValue() + " |\n")
                                .collect(Collectors.joining());
        Files.writeString(
                folder.resolve("README.md"),
                "# A prior for Phaseless\n\n"
                        + (FIELD.equals(kind)
                                ? "A denoiser for grey fields. It takes an image and its noise"
                                        + " level, [batch, height, width, 2], with sides that are\n"
                                        + "multiples of 8, and gives the noise in that image."
                                : "A generator of objects. It takes latent vectors from N(0, I),"
                                        + " and gives images with values from 0 to 1.")
                        + "\n"
                        + "It suits only specimens like those that it learnt from, at the same"
                        + " magnification.\n\n"
                        + "| Training | |\n"
                        + "|-|-|\n"
                        + rows
                        + (credit == null ? "" : "\nImages: " + credit + "\n"));
        Files.writeString(
                folder.resolve(FILE),
                new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(this)
                        + "\n");
    }
}
