package org.phaseless.joint;

import java.util.Arrays;
import org.phaseless.image.PhaseUnwrapper;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/** An object as two real images, its channels, in one of several forms. */
final class Specimen {
    /** What the channels p and q mean. */
    enum Form {
        /** p exp(i q). A smooth phase of many turns is then a small step away. */
        POLAR,
        /** The same, with one p for all pixels. */
        PHASE,
        /** (p + i q) times a fixed carrier. The phase may then tear. */
        CARTESIAN,
        /** p alone. */
        REAL
    }

    private final Form form;
    private final Plane channels;
    private final Plane carrier;
    private final Plane field;

    Specimen(Form form, Plane channels) {
        this.form = form;
        this.channels = channels;
        carrier = new Plane(channels.grid()).fill(1);
        field = new Plane(channels.grid());
    }

    /** The form in which a fit for this kind of object starts. */
    static Form formOf(ObjectKind kind) {
        return kind == ObjectKind.PHASE ? Form.PHASE : kind.isComplex() ? Form.POLAR : Form.REAL;
    }

    /** The nearest specimen to a field. */
    static Specimen of(Form form, Plane x) {
        Plane channels = x.copy();
        if (form == Form.REAL) {
            Arrays.fill(channels.im(), 0);
        } else if (form != Form.CARTESIAN) {
            channels =
                    new Plane(
                            x.grid(),
                            x.amplitude(),
                            PhaseUnwrapper.of(x.re(), x.im(), x.grid().width()));
        }
        if (form == Form.PHASE) {
            Arrays.fill(channels.re(), (float) Vectors.mean(channels.re()));
        }
        return new Specimen(form, channels);
    }

    Form form() {
        return form;
    }

    Plane channels() {
        return channels;
    }

    Grid grid() {
        return channels.grid();
    }

    boolean isPolar() {
        return form == Form.POLAR || form == Form.PHASE;
    }

    /** Whether a channel is an image of its own. */
    boolean varies(int channel) {
        return form != (channel == 0 ? Form.PHASE : Form.REAL);
    }

    /** Returns the field, in scratch. */
    Plane draw() {
        return isPolar()
                ? field.set(carrier.setPhasors(1 / (2 * Math.PI), channels.im()))
                        .weigh(channels.re())
                : field.setProduct(channels, carrier);
    }

    /** Turns the gradient in the field that was last drawn into that in the channels. */
    void pullBack(Plane gradient) {
        gradient.setConjugateProduct(gradient, carrier);
        if (isPolar()) {
            Vectors.multiply(gradient.im(), channels.re());
        }
    }

    Specimen copy() {
        Specimen copy = new Specimen(form, channels.copy());
        copy.carrier.set(carrier);
        return copy;
    }

    /** The same object in Cartesian form, with its present phase as the carrier, if it is polar. */
    Specimen released() {
        if (form != Form.POLAR) {
            return this;
        }
        Specimen free =
                new Specimen(
                        Form.CARTESIAN,
                        new Plane(grid(), channels.re().clone(), new float[grid().size()]));
        free.carrier.setPhasors(1 / (2 * Math.PI), channels.im());
        return free;
    }
}
