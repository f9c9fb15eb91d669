package org.phaseless.method;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Modes;
import org.phaseless.instrument.Sweep;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * A system b^2 = sum over modes |A x|^2, scaled as the literature has it: the entries of A have a
 * mean square of 1, and so have the amplitudes b, which gives the object about unit norm. The modes
 * of an object follow each other.
 */
final class Quadratics {
    private static final int MOST_SOLVES = 30;

    /** A measurement's factor, from the model's amplitude t and the measured one b. */
    @FunctionalInterface
    interface Weight {
        double of(double t, double b);
    }

    private final Instrument instrument;
    private final ObjectKind kind;
    private final int rank;
    private final Sweep sweep;
    private final float[] b;
    private final float[] used;
    private final double count;
    private final double gain;
    private float[] latest;

    Quadratics(Problem problem, float[] amplitudes, float[] used) {
        instrument = Modes.one(problem.instrument());
        rank = problem.instrument().objectLength() / instrument.objectLength();
        kind = problem.kind();
        sweep = new Sweep(instrument);
        this.used = used;
        count = Vectors.dot(used, used);
        gain = Math.sqrt(count / Vectors.mean(instrument.exposure(used)));
        b = Vectors.of(amplitudes.length, i -> used[i] * Math.max(0, amplitudes[i]));
        Vectors.scale(b, 1 / Quantiles.of(b, b).at(0.9));
        Vectors.scale(b, Math.sqrt(count) / Vectors.norm(b));
        latest = new float[b.length];
    }

    Instrument instrument() {
        return instrument;
    }

    Sweep sweep() {
        return sweep;
    }

    int rank() {
        return rank;
    }

    float[] measured() {
        return b;
    }

    float[] used() {
        return used;
    }

    private float[] byMode(float[] all, int length, UnaryOperator<float[]> map, double factor) {
        float[] out = new float[rank * length];
        for (int mode = 0; mode < rank; mode++) {
            Vectors.add(
                    out,
                    mode * length,
                    (float) factor,
                    map.apply(
                            rank == 1
                                    ? all
                                    : Arrays.copyOfRange(
                                            all,
                                            mode * (all.length / rank),
                                            (mode + 1) * (all.length / rank))),
                    0,
                    length);
        }
        return out;
    }

    float[] fields(float[] x) {
        return byMode(
                x,
                instrument.fieldLength(),
                mode -> sweep.forward(mode, new float[instrument.fieldLength()]),
                gain);
    }

    /** Returns A* v / m over the measurements that are used. It overwrites v. */
    float[] back(float[] v) {
        Vectors.weigh(v, used);
        return byMode(
                v,
                instrument.objectLength(),
                mode -> {
                    float[] x = new float[instrument.objectLength()];
                    sweep.adjoint(mode, x);
                    return x;
                },
                gain / count);
    }

    /** For each measurement, the sum of Re(conj(u) v) over the modes. */
    private float[] inner(float[] u, float[] v) {
        float[] sums = new float[b.length];
        for (int from = 0; from < u.length; from += b.length) {
            Vectors.addProduct(sums, 0, 1, u, from, v, from, b.length);
        }
        return sums;
    }

    float[] amplitudes(float[] u) {
        float[] squares = inner(u, u);
        latest = Vectors.of(b.length, i -> Math.sqrt(squares[i]));
        return latest;
    }

    double mean(float[] t, Weight term) {
        return Vectors.dot(used, Vectors.of(b.length, i -> term.of(t[i], b[i]))) / count;
    }

    /** The relative residual of the amplitudes that were last computed. */
    double residual() {
        return Math.sqrt(mean(latest, (t, measured) -> (t - measured) * (t - measured)));
    }

    /** Returns A*(w u) / m, and overwrites u. */
    float[] gradient(float[] u, float[] t, Weight weight) {
        Vectors.weigh(u, Vectors.of(b.length, i -> weight.of(t[i], b[i])));
        return back(u);
    }

    /**
     * The descent that all flows share. They differ in the weights that they give to the present
     * amplitudes.
     */
    Iteration flow(float[] x, double step, Function<float[], Weight> weights) {
        return () -> {
            float[] u = fields(x);
            float[] t = amplitudes(u);
            Vectors.add(x, -step, gradient(u, t, weights.apply(t)));
            project(x);
        };
    }

    void project(float[] x) {
        if (rank == 1) {
            kind.project(x);
        }
    }

    /** Returns sum (t^2 - b^2)^2 / (4 m), and writes its gradient. */
    double quartic(float[] x, float[] gradient) {
        float[] u = fields(x);
        float[] t = amplitudes(u);
        Vectors.copy(
                gradient(u, t, (model, measured) -> model * model - measured * measured), gradient);
        return mean(t, (model, measured) -> Math.pow(model * model - measured * measured, 2)) / 4;
    }

    /** The product with that loss's Hessian at x. */
    UnaryOperator<float[]> hessian(float[] x) {
        float[] u = fields(x);
        float[] excess = inner(u, u);
        Vectors.add(excess, -1, Vectors.product(b, b));
        return direction -> {
            float[] v = fields(direction);
            float[] along = u.clone();
            Vectors.weigh(along, inner(u, v));
            Vectors.weigh(v, excess);
            Vectors.add(v, 2, along);
            return back(v);
        };
    }

    /** Gives fields the measured amplitudes, in place. */
    float[] withAmplitudes(float[] u) {
        float[] t = amplitudes(u);
        Vectors.weigh(u, Vectors.of(b.length, i -> used[i] == 0 ? 1 : b[i] / (t[i] + 1e-20)));
        return u;
    }

    /** Moves x to the allowed object whose fields are nearest to these, by conjugate gradients. */
    void leastSquares(float[] target, float[] x) {
        float[] rest = fields(x);
        Vectors.combine(rest, -1, 1, target);
        float[] residual = back(rest);
        float[] direction = residual.clone();
        double square = Vectors.dot(residual, residual);
        double goal = 1e-3 * square;
        for (int i = 0; i < MOST_SOLVES && square > goal; i++) {
            float[] bent = back(fields(direction));
            double step = square / (Vectors.dot(direction, bent) + 1e-30);
            Vectors.add(x, step, direction);
            Vectors.add(residual, -step, bent);
            double next = Vectors.dot(residual, residual);
            Vectors.combine(direction, next / square, 1, residual);
            square = next;
        }
        project(x);
    }
}
