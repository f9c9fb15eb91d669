package org.phaseless.joint;

import java.util.Arrays;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;
import org.phaseless.prior.ObjectKind;

/**
 * One run of alternating projections on a diffraction pattern: onto its measured moduli, and onto a
 * support.
 */
public final class Projections {
    /** How the two projections are combined. */
    public enum Rule {
        /** Error reduction (Fienup, 1982). */
        ER,
        /** Hybrid input-output (Fienup, 1982). */
        HIO,
        /** Relaxed averaged alternating reflections (Luke, 2005). */
        RAAR
    }

    private static final int SHRINK_EVERY = 20;

    private final Grid grid;
    private final ObjectKind kind;
    private final float[] moduli;
    private final float[] unmeasured;
    private final Plane x;
    private final Plane fitted;
    private final Plane allowed;
    private final float[] factors;
    private float[] support;

    /**
     * The moduli have zero frequency at the corner, and are zero where they are marked as
     * unmeasured.
     */
    Projections(Plane start, float[] support, ObjectKind kind, float[] moduli, float[] unmeasured) {
        grid = start.grid();
        x = start.copy();
        this.support = support;
        this.kind = kind;
        this.moduli = moduli;
        this.unmeasured = unmeasured;
        fitted = new Plane(grid);
        allowed = new Plane(grid);
        factors = new float[grid.size()];
    }

    private Plane ontoModuli() {
        fitted.set(x).forward().intensity(factors);
        float perSize = 1f / grid.size();
        float perRoot = (float) Math.sqrt(perSize);
        for (int i = 0; i < factors.length; i++) {
            factors[i] =
                    perRoot * moduli[i] / (float) Math.sqrt(factors[i] + 1e-20f)
                            + perSize * unmeasured[i];
        }
        return fitted.weigh(factors).backward();
    }

    private Plane ontoSupport(Plane plane) {
        plane.weigh(support);
        if (kind == ObjectKind.PHASE) {
            float[] amplitude = plane.amplitude();
            double mean = Vectors.mean(amplitude) / Vectors.mean(support);
            return plane.weigh(Vectors.of(amplitude.length, i -> mean / (amplitude[i] + 1e-20)));
        }
        if (!kind.isComplex()) {
            Arrays.fill(plane.im(), 0);
            kind.project(plane.re());
        }
        return plane;
    }

    /** With P the projection onto the moduli and S that onto the support. */
    void step(Rule rule, double beta) {
        Plane p = ontoModuli();
        switch (rule) {
            case ER -> ontoSupport(x.set(p));
            // x + S((1 + beta) P x - x) - beta P x
            case HIO ->
                    x.add(1, ontoSupport(allowed.set(p).scale(1 + beta).add(-1, x))).add(-beta, p);
            // beta (x + S(2 P x - x) - P x) + (1 - beta) P x
            case RAAR ->
                    x.add(1, ontoSupport(allowed.set(p).scale(2).add(-1, x)))
                            .scale(beta)
                            .add(1 - 2 * beta, p);
        }
    }

    /**
     * Takes so many steps. With a threshold, the support follows the blurred object where that is
     * above this share of its peak (shrink-wrap; Marchesini and others, 2003).
     */
    void run(Rule rule, double beta, int steps, double threshold, Runnable watch) {
        for (int step = 1; step <= steps; step++) {
            watch.run();
            step(rule, beta);
            if (threshold > 0 && step % SHRINK_EVERY == 0) {
                shrink(ontoModuli(), 1 + 2 * Math.max(0, 1 - 1.5 * step / steps), threshold);
            }
        }
    }

    void shrink(Plane object, double sigma, double threshold) {
        float[] blurred = grid.blurred(object.amplitude(), sigma);
        float peak = 0;
        for (float value : blurred) {
            peak = Math.max(peak, value);
        }
        for (int i = 0; i < blurred.length; i++) {
            blurred[i] = blurred[i] >= threshold * peak ? 1 : 0;
        }
        support = blurred;
    }

    float[] support() {
        return support;
    }

    /** The object that the run stands for, inside its support. */
    Plane object() {
        return ontoSupport(ontoModuli().copy());
    }

    /** The modulus of an object's pattern, less the measured one; 0 where there is none. */
    float[] misfit(Plane object) {
        float[] model = object.copy().forward().scale(1 / Math.sqrt(grid.size())).amplitude();
        return Vectors.of(model.length, i -> (1 - unmeasured[i]) * (model[i] - moduli[i]));
    }

    double residual(Plane object) {
        return Vectors.norm(misfit(object)) / Vectors.norm(moduli);
    }
}
