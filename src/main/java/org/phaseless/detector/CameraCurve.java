package org.phaseless.detector;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;
import org.phaseless.option.Schema;

/**
 * How a camera's value y follows from an intensity I. With S = I^gamma, a learnt curve is y =
 * offset + S / (1 + bend S). A plain one is y = (I + offset)^gamma.
 *
 * @param bend positive where bright values are compressed
 */
public record CameraCurve(Kind kind, double gamma, double bend, double offset) {
    public static final CameraCurve INTENSITY = new CameraCurve(Kind.INTENSITY, 1, 0, 0);
    public static final CameraCurve AMPLITUDE = new CameraCurve(Kind.AMPLITUDE, 0.5, 0, 0);

    /** The plain responses, and any other. */
    public enum Kind {
        INTENSITY,
        AMPLITUDE,
        LEARNT
    }

    /** The curve of a saved instrument, if it has one. */
    public static @Nullable CameraCurve saved(Map<String, NdArray> instrument) {
        NdArray stored = instrument.get("response");
        if (stored == null) {
            return null;
        }
        float[] n = stored.real();
        if (n.length != 4
                || !Vectors.isFinite(n)
                || n[0] < 0
                || n[0] >= Kind.values().length
                || n[1] <= 0
                || n[3] < 0) {
            throw new BadInputException("The saved instrument's response is damaged.");
        }
        return new CameraCurve(Kind.values()[(int) n[0]], n[1], n[2], n[3]);
    }

    /** As {@link #saved} reads it. */
    public float[] numbers() {
        return new float[] {
            List.of(Kind.values()).indexOf(kind), (float) gamma, (float) bend, (float) offset
        };
    }

    /** For the report. */
    public Map<String, Object> describe() {
        return new TreeMap<>(
                Map.of(
                        "kind",
                        Schema.word(kind),
                        "gamma",
                        (float) gamma,
                        "bend",
                        (float) bend,
                        "offset",
                        (float) at(0)));
    }

    public double at(double intensity) {
        double s = Math.pow(intensity, gamma);
        return kind == Kind.LEARNT
                ? offset + s / Math.max(0.2, 1 + bend * s)
                : Math.pow(intensity + offset, gamma);
    }

    /** The same curve, for values that are divided by a unit. */
    public CameraCurve inUnitsOf(double unit) {
        return new CameraCurve(
                kind, gamma, bend * unit, offset / (kind == Kind.AMPLITUDE ? unit * unit : unit));
    }

    /** This curve's form under another kind, with the same value in the dark. */
    public CameraCurve as(Kind other) {
        return switch (other) {
            case INTENSITY -> new CameraCurve(other, 1, 0, at(0));
            case AMPLITUDE -> new CameraCurve(other, 0.5, 0, at(0) * at(0));
            case LEARNT -> new CameraCurve(other, gamma, bend, at(0));
        };
    }
}
