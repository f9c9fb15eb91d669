package org.phaseless.instrument;

import java.util.Map;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** Gives a microscope the geometry that an earlier fit has refined. */
public final class SavedGeometry {
    /** What to add to a saved LED's aperture along an axis. */
    @FunctionalInterface
    public interface Offset {
        double of(int axis, int led);
    }

    private SavedGeometry() {}

    /** The named array, which must be finite and have so many values, if that is not 0. */
    static NdArray part(Map<String, NdArray> saved, String name, int count) {
        NdArray array = saved.get(name);
        if (array == null
                || (count > 0 && array.real().length != count)
                || !Vectors.isFinite(array.vector(0, array.real().length))) {
            throw new BadInputException(
                    "The saved instrument has no '%s' that fits this input; it must come from the"
                            + " same kind of instrument, with as many frames.",
                    name);
        }
        return array;
    }

    /** The two columns of a saved table. */
    static float[][] columns(Map<String, NdArray> saved, String name, int rows) {
        float[] pairs = part(saved, name, 2 * rows).real();
        return new float[][] {
            Vectors.of(pairs.length / 2, j -> pairs[2 * j]),
            Vectors.of(pairs.length / 2, j -> pairs[2 * j + 1])
        };
    }

    public static Microscope.Fpm applied(
            Microscope.Fpm fpm, Map<String, NdArray> saved, Offset offset) {
        float[][] leds = columns(saved, "leds", 0);
        for (int axis = 0; axis < 2; axis++) {
            for (int j = 0; j < leds[axis].length; j++) {
                leds[axis][j] += (float) offset.of(axis, j);
            }
        }
        return new Microscope.Fpm(
                fpm.light(),
                fpm.frame(),
                (_, _) -> leds,
                fpm.upsampling(),
                part(saved, "defocus", 1).real()[0],
                Operators.plane("pupil", part(saved, "pupil", 0)),
                part(saved, "brightness", leds[0].length).real(),
                fpm.padding(),
                fpm.tile());
    }
}
