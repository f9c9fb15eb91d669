package org.phaseless.fiji;

import ij.ImagePlus;
import ij.Prefs;
import ij.WindowManager;
import ij.measure.Calibration;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.phaseless.Sources;
import org.phaseless.protocol.Field;

/**
 * What a dialog starts with: what the open images suggest, else what was last typed, even before a
 * restart.
 */
final class DialogMemory {
    /** These suit one job only. */
    private static final Set<String> FLEETING =
            Set.of("overwrite", "resume", "region", "background-roi", "title");

    private final String command;
    private final Map<String, String> guessed = new HashMap<>();

    DialogMemory(String command, List<Field> fields) {
        this.command = command;
        ImagePlus active = WindowManager.getCurrentImage();
        if (active == null || fields.getFirst().kind() != Field.Kind.ARRAY) {
            return;
        }
        guessed.put(fields.getFirst().name(), active.getTitle());
        Calibration calibration = active.getCalibration();
        if (calibration.getUnit().matches("[nmu\u00b5]m|microns?")) {
            guessed.put(
                    "pixel-size",
                    (float) calibration.pixelWidth
                            + calibration.getUnit().replaceFirst("\u00b5m|microns?", "um"));
        }
        if (HostArrays.hasRois()) {
            guessed.put("boxes", HostJob.ROIS);
        }
        // A window that was opened with the active one, such as NAME-masks, is its operator.
        for (Field field : fields) {
            String sibling =
                    active.getTitle()
                            .replaceFirst("-measurements(-\\d+)?$", "-" + field.name() + "$1");
            if (field.kind() == Field.Kind.ARRAY
                    && !field.owner().isEmpty()
                    && !sibling.equals(active.getTitle())
                    && WindowManager.getImage(sibling) != null) {
                guessed.put(field.name(), sibling);
                guessed.put(field.owner(), field.ownerValue());
            }
        }
    }

    private String key(Field field) {
        return "phaseless." + command + "." + field.ownerValue() + "." + field.name();
    }

    String initial(Field field) {
        // The calibration is that of a frame, so it is the pixel size only where the frames are
        // images.
        boolean suggested =
                !field.name().equals("pixel-size")
                        || (!field.advanced() && command.equals("reconstruct"));
        String last = Prefs.get(key(field), field.initial());
        boolean stillThere =
                field.kind() != Field.Kind.ARRAY
                        || Sources.parse(last, DialogMemory::exists).stream()
                                .allMatch(source -> exists(source.place()));
        return suggested && guessed.containsKey(field.name())
                ? guessed.get(field.name())
                : stillThere ? last : field.initial();
    }

    private static boolean exists(String name) {
        return WindowManager.getImage(name) != null || new File(name).exists();
    }

    /** Files to write are never carried over. */
    void remember(Field field, String value) {
        if (!FLEETING.contains(field.name())
                && (field.kind() != Field.Kind.FILE || command.equals("batch"))) {
            Prefs.set(key(field), value.equals(field.initial()) ? null : value);
        }
    }
}
