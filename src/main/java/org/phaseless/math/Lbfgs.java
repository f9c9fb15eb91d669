package org.phaseless.math;

import java.util.ArrayList;
import java.util.List;

/** Limited-memory BFGS (Liu and Nocedal, 1989) with backtracking. The caller owns the loop. */
public final class Lbfgs {
    /** Long vectors make a long memory cost more than it gains. */
    private static final int SHORT_MEMORY = 4;

    private static final int BACKTRACKS = 8;
    private static final double SUFFICIENT_DECREASE = 1e-4;

    /** A function to minimise. */
    @FunctionalInterface
    public interface Objective {
        /** Returns the value at x, and writes the gradient. */
        double evaluate(float[] x, float[] gradient);
    }

    /** A step s, the change y of the gradient over it, and s . y. */
    private record Pair(float[] step, float[] change, double curvature) {}

    private final Objective objective;
    private final int memory;
    private final float[] x;
    private final float[] gradient;
    private final List<Pair> history = new ArrayList<>();
    private float[] direction;
    private float[] trialGradient;
    private double scale;
    private double value;

    /**
     * Starts at x, which each step updates in place.
     *
     * @param scale a guess at the inverse of the Hessian's size, for the first step
     */
    public Lbfgs(Objective objective, float[] x, double scale) {
        this(objective, x, scale, SHORT_MEMORY);
    }

    /** The same, remembering so many steps. */
    public Lbfgs(Objective objective, float[] x, double scale, int memory) {
        this.memory = memory;
        this.objective = objective;
        this.x = x;
        this.scale = scale;
        gradient = new float[x.length];
        direction = new float[x.length];
        trialGradient = new float[x.length];
        value = objective.evaluate(x, gradient);
    }

    public double value() {
        return value;
    }

    public double gradientNorm() {
        return Vectors.norm(gradient);
    }

    /** Takes one step. Returns false, and stays where it was, if it finds no lower point. */
    public boolean step() {
        chooseDirection();
        double slope = Vectors.dot(gradient, direction);
        if (!(slope < 0 && Double.isFinite(slope))) {
            return false;
        }
        double taken = 0;
        double length = 1;
        for (int attempt = 0; attempt < BACKTRACKS; attempt++) {
            Vectors.add(x, length - taken, direction);
            taken = length;
            double trial = objective.evaluate(x, trialGradient);
            if (trial < value + SUFFICIENT_DECREASE * length * slope) {
                value = trial;
                remember(length);
                return true;
            }
            double parabola = -slope * length / (2 * (trial - value - slope * length));
            length *= parabola > 0.1 ? Math.min(parabola, 0.5) : 0.1;
        }
        Vectors.add(x, -taken, direction);
        return false;
    }

    private void chooseDirection() {
        Vectors.copy(gradient, direction);
        double[] weights = new double[history.size()];
        for (int i = history.size() - 1; i >= 0; i--) {
            Pair pair = history.get(i);
            weights[i] = Vectors.dot(pair.step, direction) / pair.curvature;
            Vectors.add(direction, -weights[i], pair.change);
        }
        Vectors.scale(direction, -scale);
        for (int i = 0; i < history.size(); i++) {
            Pair pair = history.get(i);
            double along = Vectors.dot(pair.change, direction) / pair.curvature;
            Vectors.add(direction, -weights[i] - along, pair.step);
        }
    }

    private void remember(double length) {
        float[] step = direction;
        float[] change = trialGradient;
        Vectors.scale(step, length);
        for (int i = 0; i < change.length; i++) {
            float fresh = change[i];
            change[i] = fresh - gradient[i];
            gradient[i] = fresh;
        }
        double curvature = Vectors.dot(step, change);
        if (!(curvature > 0)) {
            // The function bends downwards here, so the step was too short.
            scale *= 2;
            history.clear();
            return;
        }
        scale = curvature / Vectors.dot(change, change);
        history.add(new Pair(step, change, curvature));
        Pair spare =
                history.size() > memory
                        ? history.removeFirst()
                        : new Pair(new float[x.length], new float[x.length], 0);
        direction = spare.step;
        trialGradient = spare.change;
    }
}
