package org.phaseless.instrument;

import java.util.List;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;

/**
 * One diffraction pattern: the unitary FFT of the object, padded with zeros to the pattern's size.
 */
public final class FarField extends Optics {
    private final boolean centred;
    private final Plane field;

    FarField(Grid object, Grid pattern, boolean centred) {
        super(1, object, Window.corner(object), pattern, Window.spectrum(pattern, centred));
        this.centred = centred;
        field = new Plane(pattern);
    }

    /** A copy of a recorded pattern with zero frequency at the corner, or the other way. */
    public float[] reordered(float[] pattern, boolean toCorner) {
        int sign = !centred ? 0 : toCorner ? -1 : 1;
        return frame().rolled(pattern, sign * (frame().height() / 2), sign * (frame().width() / 2));
    }

    @Override
    public List<Parameter> geometry() {
        return List.of();
    }

    @Override
    public double emptyField() {
        return 0;
    }

    @Override
    void begin(Plane x) {
        field.fill(0).paste(x, 0, 0).scale(1 / Math.sqrt(frame().size())).forward();
    }

    @Override
    void end(Plane gradient) {
        gradient.cutFrom(field.backward(), 0, 0).scale(1 / Math.sqrt(frame().size()));
    }

    @Override
    Path newPath() {
        return _ -> field;
    }
}
