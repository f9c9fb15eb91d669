package org.phaseless.instrument;

import java.util.List;
import org.phaseless.image.Axis;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Any instrument as optics of one frame, without uncertain geometry. An object's colours lie one
 * below the other.
 */
public final class WholeInstrument extends Optics {
    private final Instrument instrument;
    private final int colours;
    private final Sweep sweep;
    private final Plane field;

    private WholeInstrument(Instrument instrument, int colours, Grid object, Grid all) {
        super(1, object, Window.corner(object), all, Window.corner(all));
        this.instrument = instrument;
        this.colours = colours;
        sweep = new Sweep(instrument);
        field = new Plane(all);
    }

    public static WholeInstrument of(Instrument instrument) {
        List<Axis> axes = instrument.objectAxes();
        int colours = axes.size() == 3 && axes.getLast().name().equals(Axis.COLOUR) ? 3 : 1;
        int width = axes.get(axes.size() - (colours == 3 ? 2 : 1)).size();
        return new WholeInstrument(
                instrument,
                colours,
                new Grid(instrument.pixels() / width, width),
                new Grid(1, instrument.measurements()));
    }

    /** An object as the instrument has it. */
    public float[] toVector(Plane x) {
        float[] planar = x.vector(instrument.hasComplexObject());
        int n = grid().size();
        return colours == 1
                ? planar
                : Vectors.of(
                        planar.length,
                        i -> planar[i / n * n + i % colours * (n / colours) + i % n / colours]);
    }

    public Plane toPlane(float[] x) {
        int n = grid().size();
        return Plane.of(
                grid(),
                colours == 1
                        ? x
                        : Vectors.of(
                                x.length,
                                i ->
                                        x[
                                                i / n * n
                                                        + i % (n / colours) * colours
                                                        + i % n / (n / colours)]));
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
        field.set(
                Plane.of(frame(), sweep.forward(toVector(x), new float[instrument.fieldLength()])));
    }

    @Override
    void end(Plane gradient) {
        float[] x = new float[instrument.objectLength()];
        sweep.adjoint(field.vector(instrument.hasComplexField()), x);
        gradient.set(toPlane(x));
    }

    @Override
    Path newPath() {
        return _ -> field;
    }
}
