package org.phaseless.prior;

import org.phaseless.math.Vectors;

/** What values an object's pixels may have. */
public enum ObjectKind {
    /** Real with a generator or a real matrix, and complex otherwise. */
    AUTO,
    REAL,
    NONNEGATIVE,
    COMPLEX,
    /** Complex, with the same amplitude everywhere. */
    PHASE;

    public boolean isComplex() {
        return this == COMPLEX || this == PHASE;
    }

    /** Whether some vectors of its type are not allowed. */
    public boolean isConstrained() {
        return this == NONNEGATIVE || this == PHASE;
    }

    /** Moves an object to the nearest one that is allowed. */
    public void project(float[] x) {
        if (this == NONNEGATIVE) {
            for (int i = 0; i < x.length; i++) {
                x[i] = Math.max(x[i], 0);
            }
        } else if (this == PHASE) {
            float[] factors = Vectors.moduli(x, new float[x.length / 2]);
            float mean = (float) Vectors.mean(factors);
            for (int i = 0; i < factors.length; i++) {
                factors[i] = factors[i] > 0 ? mean / factors[i] : 0;
            }
            Vectors.weigh(x, factors);
        }
    }

    /** Fixes the sign or global phase, which no measurement sees, so that the sum is positive. */
    public void orient(float[] x) {
        int n = isComplex() ? x.length / 2 : x.length;
        double re = Vectors.mean(x, 0, n);
        if (!isComplex()) {
            Vectors.scale(x, re < 0 ? -1 : 1);
            return;
        }
        double angle = Math.atan2(Vectors.mean(x, n, n), re);
        float cos = (float) Math.cos(angle);
        float sin = (float) Math.sin(angle);
        for (int i = 0; i < n; i++) {
            float real = x[i];
            x[i] = cos * real + sin * x[n + i];
            x[n + i] = cos * x[n + i] - sin * real;
        }
    }
}
