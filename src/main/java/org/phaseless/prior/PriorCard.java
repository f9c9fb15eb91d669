package org.phaseless.prior;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;

/**
 * The optional prior.json beside a SavedModel.
 *
 * @param formatVersion of this file
 * @param kind object: a generator of fixed-size images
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

    /** The calibration in a prior's folder, if it has one. */
    static @Nullable Deviation calibrationIn(Path folder) {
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
        return card.calibration;
    }

    public void writeInto(Path folder) throws IOException {
        Files.writeString(
                folder.resolve(FILE),
                new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(this)
                        + "\n");
    }
}
