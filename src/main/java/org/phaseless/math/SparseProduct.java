package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Products with a matrix W that use only some of its rows for each sample, as few units are active
 * after a ReLU. A term costs twice as much as in {@link Gemm}. Threads may share an instance.
 */
public final class SparseProduct {
    /** The columns of a panel, and the fewest that a matrix may have. */
    private static final int PANEL = 8 * LANES;

    /** The rows of a panel that stay in cache while a batch uses them. */
    private static final int BAND = 256;

    /** In multiplications, of which most are skipped. */
    private static final int WORTH_A_THREAD = 1_000_000;

    private final int rows;
    private final float[] bias;

    /** Where each panel starts. The first may overlap the second, and is zero there. */
    private final int[] starts;

    private final float[][] panels;

    /** There is a bias for each column. */
    public SparseProduct(int rows, PackedMatrix.Entries entries, float[] bias) {
        this.rows = rows;
        this.bias = bias;
        panels = new float[Math.ceilDiv(bias.length, PANEL)][Simd.START + rows * PANEL];
        starts = new int[panels.length];
        for (int p = 0; p < panels.length; p++) {
            int end = bias.length - (panels.length - 1 - p) * PANEL;
            starts[p] = Math.max(0, end - PANEL);
            for (int row = 0; row < rows; row++) {
                entries.copy(row, starts[p], end, panels[p], Simd.START + row * PANEL);
            }
        }
    }

    /** Whether a matrix can have this size. */
    public static boolean suits(int rows, int columns) {
        return rows >= Long.SIZE && columns >= PANEL;
    }

    /** Sets out[i] = in[i] W + b. */
    public void multiply(float[][] in, float[][] out) {
        for (float[] row : out) {
            Vectors.copy(bias, row);
        }
        for (int first = 0; first < rows; first += BAND) {
            int[][] active = active(in, first);
            // The two panels that overlap stay in one share.
            Parallel.forShares(
                    panels.length - 1,
                    shares(in.length),
                    (from, to) -> {
                        for (int p = from == 0 ? 0 : from + 1; p <= to; p++) {
                            for (int i = 0; i < in.length; i++) {
                                accumulate(panels[p], active[i], in[i], out[i], starts[p]);
                            }
                        }
                    });
        }
    }

    /** Sets out[i] = W in[i] where wanted[i] is not zero, and to zero elsewhere. */
    public void multiplyTransposed(float[][] in, float[][] wanted, float[][] out) {
        for (float[] row : out) {
            Arrays.fill(row, 0);
        }
        Parallel.forShares(
                Math.ceilDiv(rows, BAND),
                shares(in.length),
                (from, to) -> {
                    for (int band = from; band < to; band++) {
                        multiplyBand(band * BAND, in, wanted, out);
                    }
                });
    }

    private long shares(int samples) {
        return (long) samples * Math.min(rows, BAND) * bias.length / WORTH_A_THREAD;
    }

    private void multiplyBand(int first, float[][] in, float[][] wanted, float[][] out) {
        int[][] active = active(wanted, first);
        float[][] lanes = new float[in.length][];
        Arrays.setAll(lanes, i -> new float[Simd.START + active[i].length * LANES]);
        for (int p = 0; p < panels.length; p++) {
            for (int i = 0; i < in.length; i++) {
                project(panels[p], active[i], in[i], starts[p], lanes[i]);
            }
        }
        for (int i = 0; i < in.length; i++) {
            addUp(lanes[i], active[i], out[i]);
        }
    }

    /** For each sample, where it is not zero in the band that starts at a row. */
    private int[][] active(float[][] samples, int first) {
        int[][] active = new int[samples.length][];
        int[] scratch = new int[BAND];
        for (int i = 0; i < samples.length; i++) {
            active[i] =
                    Arrays.copyOf(
                            scratch,
                            list(samples[i], first, Math.min(rows, first + BAND), scratch));
        }
        return active;
    }

    private static int list(float[] values, int from, int to, int[] indices) {
        int count = 0;
        for (int k = from; k < to; k += Long.SIZE) {
            // The last word overlaps the one before it.
            int at = Math.min(k, to - Long.SIZE);
            long bits = 0;
            for (int j = 0; !Simd.FUSED && j < Long.SIZE; j++) {
                bits |=
                        (long)
                                        (-(Float.floatToRawIntBits(values[at + j])
                                                        & Integer.MAX_VALUE)
                                                >>> 31)
                                << j;
            }
            for (int j = 0; Simd.FUSED && j < Long.SIZE; j += LANES) {
                bits |=
                        fromArray(SPECIES, values, at + j).compare(VectorOperators.NE, 0).toLong()
                                << j;
            }
            for (bits >>>= k - at; bits != 0; bits &= bits - 1) {
                indices[count++] = k + Long.numberOfTrailingZeros(bits);
            }
        }
        return count;
    }

    /** The last vector comes second, so that two checks of the bounds serve for all. */
    private static void accumulate(float[] panel, int[] active, float[] in, float[] out, int to) {
        FloatVector a = fromArray(SPECIES, out, to),
                h = fromArray(SPECIES, out, to + 7 * LANES),
                b = fromArray(SPECIES, out, to + LANES),
                c = fromArray(SPECIES, out, to + 2 * LANES),
                d = fromArray(SPECIES, out, to + 3 * LANES),
                e = fromArray(SPECIES, out, to + 4 * LANES),
                f = fromArray(SPECIES, out, to + 5 * LANES),
                g = fromArray(SPECIES, out, to + 6 * LANES);
        for (int k : active) {
            int at = Simd.START + k * PANEL;
            FloatVector v = broadcast(SPECIES, in[k]);
            FloatVector w = fromArray(SPECIES, panel, at);
            a = Simd.FUSED ? v.fma(w, a) : v.mul(w).add(a);
            w = fromArray(SPECIES, panel, at + 7 * LANES);
            h = Simd.FUSED ? v.fma(w, h) : v.mul(w).add(h);
            w = fromArray(SPECIES, panel, at + LANES);
            b = Simd.FUSED ? v.fma(w, b) : v.mul(w).add(b);
            w = fromArray(SPECIES, panel, at + 2 * LANES);
            c = Simd.FUSED ? v.fma(w, c) : v.mul(w).add(c);
            w = fromArray(SPECIES, panel, at + 3 * LANES);
            d = Simd.FUSED ? v.fma(w, d) : v.mul(w).add(d);
            w = fromArray(SPECIES, panel, at + 4 * LANES);
            e = Simd.FUSED ? v.fma(w, e) : v.mul(w).add(e);
            w = fromArray(SPECIES, panel, at + 5 * LANES);
            f = Simd.FUSED ? v.fma(w, f) : v.mul(w).add(f);
            w = fromArray(SPECIES, panel, at + 6 * LANES);
            g = Simd.FUSED ? v.fma(w, g) : v.mul(w).add(g);
        }
        a.intoArray(out, to);
        b.intoArray(out, to + LANES);
        c.intoArray(out, to + 2 * LANES);
        d.intoArray(out, to + 3 * LANES);
        e.intoArray(out, to + 4 * LANES);
        f.intoArray(out, to + 5 * LANES);
        g.intoArray(out, to + 6 * LANES);
        h.intoArray(out, to + 7 * LANES);
    }

    /** Adds the products of a stretch of the input with each active row to that row's lanes. */
    private static void project(float[] panel, int[] active, float[] in, int from, float[] lanes) {
        FloatVector a = fromArray(SPECIES, in, from),
                h = fromArray(SPECIES, in, from + 7 * LANES),
                b = fromArray(SPECIES, in, from + LANES),
                c = fromArray(SPECIES, in, from + 2 * LANES),
                d = fromArray(SPECIES, in, from + 3 * LANES),
                e = fromArray(SPECIES, in, from + 4 * LANES),
                f = fromArray(SPECIES, in, from + 5 * LANES),
                g = fromArray(SPECIES, in, from + 6 * LANES);
        if (Simd.FUSED
                && a.abs()
                        .add(b.abs())
                        .add(c.abs().add(d.abs()))
                        .add(e.abs().add(f.abs()).add(g.abs().add(h.abs())))
                        .eq(0)
                        .allTrue()) {
            return;
        }
        for (int i = 0; i < active.length; i++) {
            int at = Simd.START + active[i] * PANEL;
            FloatVector sum = fromArray(SPECIES, lanes, Simd.START + i * LANES);
            FloatVector w = fromArray(SPECIES, panel, at);
            sum = Simd.FUSED ? a.fma(w, sum) : a.mul(w).add(sum);
            FloatVector other = h.mul(fromArray(SPECIES, panel, at + 7 * LANES));
            w = fromArray(SPECIES, panel, at + LANES);
            sum = Simd.FUSED ? b.fma(w, sum) : b.mul(w).add(sum);
            w = fromArray(SPECIES, panel, at + 2 * LANES);
            sum = Simd.FUSED ? c.fma(w, sum) : c.mul(w).add(sum);
            w = fromArray(SPECIES, panel, at + 3 * LANES);
            sum = Simd.FUSED ? d.fma(w, sum) : d.mul(w).add(sum);
            w = fromArray(SPECIES, panel, at + 4 * LANES);
            other = Simd.FUSED ? e.fma(w, other) : e.mul(w).add(other);
            w = fromArray(SPECIES, panel, at + 5 * LANES);
            other = Simd.FUSED ? f.fma(w, other) : f.mul(w).add(other);
            w = fromArray(SPECIES, panel, at + 6 * LANES);
            other = Simd.FUSED ? g.fma(w, other) : g.mul(w).add(other);
            sum.add(other).intoArray(lanes, Simd.START + i * LANES);
        }
    }

    private static void addUp(float[] lanes, int[] active, float[] out) {
        for (int i = 0; i < active.length; i++) {
            out[active[i]] = Simd.sum(fromArray(SPECIES, lanes, Simd.START + i * LANES));
        }
    }
}
