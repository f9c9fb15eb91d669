package org.phaseless.instrument;
import org.phaseless.math.Grid;
import java.util.List;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;

/** Any instrument as optics of one frame, without uncertain geometry. */
public final class WholeInstrument extends Optics {
    private final Instrument instrument;
    private final Sweep sweep;
    private final Plane field;

    private WholeInstrument(Instrument instrument, Grid object, Grid all) {
        super(1, object, Window.corner(object), all, Window.corner(all));
        this.instrument = instrument;
        sweep = new Sweep(instrument);
        field = new Plane(all);
    }

    public static WholeInstrument of(Instrument instrument) {
        int width = instrument.objectAxes().getLast().size();
        return new WholeInstrument(instrument, new Grid(instrument.pixels() / width, width), new Grid(1, instrument.measurements()));
    }

    @Override
    public List<Parameter> geometry() {
        return List.of();
    }

    @Override public double emptyField() { return 0; }

@Override void begin(Plane x) {
        field.set(Plane.of(frame(), sweep.forward(x.vector(instrument.hasComplexObject()), new float[instrument.fieldLength()])));
    }

    @Override
    void end(Plane gradient) {
        float[] x = new float[instrument.objectLength()];
        sweep.adjoint(field.vector(instrument.hasComplexField()), x);
        gradient.set(Plane.of(grid(), x));
    }

    @Override
    Path newPath() {
        return _ -> field;
    }
}
