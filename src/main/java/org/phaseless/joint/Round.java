package org.phaseless.joint;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Optics;
import org.phaseless.math.FrameLoss;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/** Some steps of L-BFGS on a fit, in coordinates that are whitened at their start. */
final class Round {
    private static final int PROBES = 3;

    /** A descent has stalled once this many steps have gained less than its given share. */
    private static final int WINDOW = 5;

    private final JointFit fit;
    private final int[] swept;
    private final List<Parameter> free;
    private final int index;
    private final Plane gradient;
    private final float[] shares;
    private final List<Coordinates> parts = new ArrayList<>();
    private double misfit;

    /** The index chooses the random probes. */
    Round(JointFit fit, int[] swept, List<Parameter> free, int index) {
        this.fit = fit;
        this.swept = swept;
        this.free = free;
        this.index = index;
        gradient = new Plane(fit.optics().grid());
        shares = new float[fit.optics().frames()];
        for (int j : swept) {
            shares[j] = (float) Vectors.dot(fit.camera().amplitudes(j), fit.camera().amplitudes(j));
        }
        fit.optics().settle();
    }

    /** Where each sweep leaves the gradient in the field. */
    Plane gradient() {
        return gradient;
    }

    double residual() {
        return Math.sqrt(2 * misfit / (Vectors.mean(shares) * shares.length + 1e-30));
    }

    /**
     * Moves the free parameters, and the object if its coordinates are given. Returns whether
     * another round promises more.
     */
    boolean descend(@Nullable Coordinates object, int steps, double stall) {
        free.forEach(parameter -> parameter.setFree(true));
        Stream.concat(
                        Stream.ofNullable(object),
                        free.stream()
                                .map(parameter ->
                                        new ParameterCoordinates(
                                                parameter, shares, object != null)))
                .forEach(parts::add);
        whiten();
        float[] w = new float[parts.stream().mapToInt(Coordinates::size).sum()];
        Lbfgs search = new Lbfgs(this::evaluate, w, 0.5, w.length < 500_000 ? 10 : 4);
        double first = search.value();
        double before = first;
        double reached = misfit;
        int taken = 0;
        while (taken < steps && residual() > fit.goal().tolerance() && search.step()) {
            reached = misfit;
            if (object != null) {
                fit.goal().viewer().preview(this::picture, residual());
            }
            if (++taken % WINDOW == 0) {
                if (search.value() > (1 - stall) * before) {
                    break;
                }
                before = search.value();
            }
        }
        misfit = reached;
        move(w);
        free.forEach(parameter -> parameter.setFree(false));
        return taken == steps || search.value() < 0.7 * first;
    }

    private void whiten() {
        Plane x = fit.specimen().draw();
        // An image's many pixels average one probe's noise, but a few numbers cannot.
        boolean scalars =
                free.stream().anyMatch(parameter -> parameter.layout() != Parameter.Layout.IMAGE);
        int probes = scalars || x.re().length < 1 << 16 ? PROBES : 1;
        for (int i = 0; i < probes; i++) {
            misfit = sweep(x, fit.camera().probe(PROBES * index + i));
            parts.forEach(Coordinates::observe);
        }
        parts.forEach(part ->
                part.whiten(probes, 2 * misfit / swept.length / fit.optics().frame().size()));
    }

    private double sweep(Plane x, FrameLoss loss) {
        fit.goal().checkCancelled();
        double value = fit.optics().sweep(x, swept, loss, gradient);
        fit.camera().collect(swept);
        return value;
    }

    private void move(float[] w) {
        int from = 0;
        for (Coordinates part : parts) {
            part.move(w, from);
            from += part.size();
        }
    }

    private double evaluate(float[] w, float[] slope) {
        move(w);
        misfit = sweep(fit.specimen().draw(), fit.camera());
        double value = misfit;
        int from = 0;
        for (Coordinates part : parts) {
            value += part.gradient(slope, from);
            from += part.size();
        }
        return value;
    }

    private NdArray picture() {
        Optics.Window view = fit.optics().view();
        return NdArray.stack(
                Axis.ofPicture(view.size().height(), view.size().width()),
                List.of(view.of(fit.specimen().draw()).vector(fit.goal().kind().isComplex())));
    }
}
