package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * Products of one real or complex vector with a run of a real matrix's rows, where they lie: four
 * rows at a time, so that the vector is read once for the four. They come from the four quarters of
 * the run, so that each reads on where it has stopped. A complex vector has its real parts first.
 *
 * @param values the matrix, row after row
 * @param turned whether the matrix is multiplied by i, as the imaginary part of another
 */
public record RowProducts(float[] values, int columns, boolean turned) {
    /** Adds row . x to the field, for each of count rows. */
    public void multiply(int firstRow, int count, float[] x, float[] re, float[] im) {
        float[] along = turned ? im : re, across = turned ? re : im;
        int apart = count / 4, whole = 4 * apart;
        for (int i = 0; i < apart; i++) {
            if (x.length > columns) {
                multiplyComplex((firstRow + i) * columns, apart, x, along, across, i);
            } else {
                multiplyReal((firstRow + i) * columns, apart, x, along, i);
            }
        }
        for (int i = columns % LANES == 0 ? whole : 0; i < count; i++) {
            int done = i < whole ? columns - columns % LANES : 0,
                    from = (firstRow + i) * columns + done;
            along[i] += (float) Vectors.dot(values, from, x, done, columns - done);
            if (x.length > columns) {
                across[i] +=
                        sign()
                                * (float)
                                        Vectors.dot(
                                                values, from, x, columns + done, columns - done);
            }
        }
    }

    private float sign() {
        return turned ? -1 : 1;
    }

    private void multiplyReal(int p, int apart, float[] x, float[] out, int to) {
        int q = p + apart * columns, r = q + apart * columns, s = r + apart * columns;
        FloatVector a = broadcast(SPECIES, 0), b = a, c = a, d = a;
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector v = fromArray(SPECIES, x, j);
            a = v.mul(fromArray(SPECIES, values, p + j)).add(a);
            b = v.mul(fromArray(SPECIES, values, q + j)).add(b);
            c = v.mul(fromArray(SPECIES, values, r + j)).add(c);
            d = v.mul(fromArray(SPECIES, values, s + j)).add(d);
        }
        out[to] += Simd.sum(a);
        out[to + apart] += Simd.sum(b);
        out[to + 2 * apart] += Simd.sum(c);
        out[to + 3 * apart] += Simd.sum(d);
    }

    private void multiplyComplex(
            int p, int apart, float[] x, float[] along, float[] across, int to) {
        int q = p + apart * columns, r = q + apart * columns, s = r + apart * columns;
        FloatVector a = broadcast(SPECIES, 0), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector u = fromArray(SPECIES, x, j), v = fromArray(SPECIES, x, columns + j);
            FloatVector w = fromArray(SPECIES, values, p + j);
            a = Simd.FUSED ? u.fma(w, a) : u.mul(w).add(a);
            e = Simd.FUSED ? v.fma(w, e) : v.mul(w).add(e);
            w = fromArray(SPECIES, values, q + j);
            b = Simd.FUSED ? u.fma(w, b) : u.mul(w).add(b);
            f = Simd.FUSED ? v.fma(w, f) : v.mul(w).add(f);
            w = fromArray(SPECIES, values, r + j);
            c = Simd.FUSED ? u.fma(w, c) : u.mul(w).add(c);
            g = Simd.FUSED ? v.fma(w, g) : v.mul(w).add(g);
            w = fromArray(SPECIES, values, s + j);
            d = Simd.FUSED ? u.fma(w, d) : u.mul(w).add(d);
            h = Simd.FUSED ? v.fma(w, h) : v.mul(w).add(h);
        }
        along[to] += Simd.sum(a);
        along[to + apart] += Simd.sum(b);
        along[to + 2 * apart] += Simd.sum(c);
        along[to + 3 * apart] += Simd.sum(d);
        across[to] += sign() * Simd.sum(e);
        across[to + apart] += sign() * Simd.sum(f);
        across[to + 2 * apart] += sign() * Simd.sum(g);
        across[to + 3 * apart] += sign() * Simd.sum(h);
    }

    /** The adjoint: adds each of count rows, times its part of the field, to the sum. */
    public void accumulate(int firstRow, int count, float[] re, float[] im, float[] sum) {
        float[] along = turned ? im : re, across = turned ? re : im;
        int apart = count / 4, whole = 4 * apart;
        for (int i = 0; i < apart; i++) {
            if (sum.length > columns) {
                accumulateComplex((firstRow + i) * columns, apart, along, across, i, sum);
            } else {
                accumulateReal((firstRow + i) * columns, apart, along, i, sum);
            }
        }
        for (int i = columns % LANES == 0 ? whole : 0; i < count; i++) {
            int done = i < whole ? columns - columns % LANES : 0,
                    from = (firstRow + i) * columns + done;
            Vectors.add(sum, done, along[i], values, from, columns - done);
            if (sum.length > columns) {
                Vectors.add(sum, columns + done, sign() * across[i], values, from, columns - done);
            }
        }
    }

    private void accumulateReal(int p, int apart, float[] weights, int at, float[] sum) {
        int q = p + apart * columns, r = q + apart * columns, s = r + apart * columns;
        FloatVector a = broadcast(SPECIES, weights[at]),
                b = broadcast(SPECIES, weights[at + apart]);
        FloatVector c = broadcast(SPECIES, weights[at + 2 * apart]),
                d = broadcast(SPECIES, weights[at + 3 * apart]);
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector u = fromArray(SPECIES, sum, j);
            u = a.mul(fromArray(SPECIES, values, p + j)).add(u);
            u = b.mul(fromArray(SPECIES, values, q + j)).add(u);
            u = c.mul(fromArray(SPECIES, values, r + j)).add(u);
            u = d.mul(fromArray(SPECIES, values, s + j)).add(u);
            u.intoArray(sum, j);
        }
    }

    private void accumulateComplex(
            int p, int apart, float[] along, float[] across, int at, float[] sum) {
        int q = p + apart * columns, r = q + apart * columns, s = r + apart * columns;
        FloatVector a = broadcast(SPECIES, along[at]), b = broadcast(SPECIES, along[at + apart]);
        FloatVector c = broadcast(SPECIES, along[at + 2 * apart]),
                d = broadcast(SPECIES, along[at + 3 * apart]);
        FloatVector e = broadcast(SPECIES, sign() * across[at]),
                f = broadcast(SPECIES, sign() * across[at + apart]);
        FloatVector g = broadcast(SPECIES, sign() * across[at + 2 * apart]),
                h = broadcast(SPECIES, sign() * across[at + 3 * apart]);
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector u = fromArray(SPECIES, sum, j), v = fromArray(SPECIES, sum, columns + j);
            FloatVector w = fromArray(SPECIES, values, p + j);
            u = Simd.FUSED ? a.fma(w, u) : a.mul(w).add(u);
            v = Simd.FUSED ? e.fma(w, v) : e.mul(w).add(v);
            w = fromArray(SPECIES, values, q + j);
            u = Simd.FUSED ? b.fma(w, u) : b.mul(w).add(u);
            v = Simd.FUSED ? f.fma(w, v) : f.mul(w).add(v);
            w = fromArray(SPECIES, values, r + j);
            u = Simd.FUSED ? c.fma(w, u) : c.mul(w).add(u);
            v = Simd.FUSED ? g.fma(w, v) : g.mul(w).add(v);
            w = fromArray(SPECIES, values, s + j);
            u = Simd.FUSED ? d.fma(w, u) : d.mul(w).add(u);
            v = Simd.FUSED ? h.fma(w, v) : h.mul(w).add(v);
            u.intoArray(sum, j);
            v.intoArray(sum, columns + j);
        }
    }
}
