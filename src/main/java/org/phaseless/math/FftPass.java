package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * One pass of a Stockham FFT (decimation in frequency) over a strip: a vector of independent
 * transforms side by side, with element i at {@link Strip#at}(i).
 */
final class FftPass {
    private final int radix;
    private final Butterflies butterflies;

    /**
     * For a large radix and each output k up to the middle: its roots of unity, to the powers k j
     * for j from 1 up to there.
     */
    private final float[][] roots;

    /**
     * A run of butterflies shares its twiddle factors. This is the pass that follows those whose
     * radices multiply to run, in a transform of this length.
     */
    FftPass(int length, int radix, int run) {
        this.radix = radix;
        int count = length / radix;
        float[] twiddles = new float[2 * (radix - 1) * count / run];
        for (int p = 0; p < count / run; p++) {
            for (int k = 1; k < radix; k++) {
                setRoot(twiddles, p * (radix - 1) + k - 1, (double) p * k * run / length);
            }
        }
        int[] starts = new int[count], factors = new int[count];
        for (int i = 0; i < count; i++) {
            starts[i] = Strip.at(i / run * run * radix + i % run);
            factors[i] = i / run * 2 * (radix - 1);
        }
        butterflies = new Butterflies(count * LANES, run * LANES, twiddles, starts, factors);
        roots = new float[radix / 2 + 1][radix - 1];
        for (int k = 0; 2 * k < radix; k++) {
            for (int j = 1; 2 * j < radix; j++) {
                setRoot(roots[k], j - 1, (double) k * j / radix);
            }
        }
    }

    private static void setRoot(float[] table, int index, double turns) {
        table[2 * index] = (float) Math.cos(2 * Math.PI * turns);
        table[2 * index + 1] = (float) -Math.sin(2 * Math.PI * turns);
    }

    void apply(Strip in, Strip out) {
        switch (radix) {
            case 2 -> butterflies.two(in.re(), in.im(), out.re(), out.im());
            case 3 -> butterflies.three(in.re(), in.im(), out.re(), out.im());
            case 4 -> butterflies.four(in.re(), in.im(), out.re(), out.im());
            case 5 -> butterflies.five(in.re(), in.im(), out.re(), out.im());
            default -> odd(in, out);
        }
    }

    /**
     * Any odd radix. A butterfly's inputs are first brought together, so that its sums run over one
     * short array.
     */
    private void odd(Strip in, Strip out) {
        float[] folded = new float[2 * radix * LANES];
        for (int i = 0; i < butterflies.starts().length; i++) {
            int to = butterflies.starts()[i], twiddle = butterflies.factors()[i];
            fold(in.re(), Strip.at(i), folded, 0);
            fold(in.im(), Strip.at(i), folded, LANES);
            for (int k = 0; 2 * k < radix; k++) {
                oddPair(folded, roots[k], out, to, k);
            }
            for (int k = 1; twiddle > 0 && k < radix; k++) {
                out.rotate(
                        to + k * butterflies.outStride(),
                        butterflies.twiddles(),
                        twiddle + 2 * (k - 1));
            }
        }
    }

    /**
     * Writes every other vector: the first input, and then the sum and the difference of inputs j
     * and radix - j.
     */
    private void fold(float[] in, int from, float[] folded, int to) {
        fromArray(SPECIES, in, from).intoArray(folded, to);
        for (int j = 1; 2 * j < radix; j++) {
            FloatVector a = fromArray(SPECIES, in, from + j * butterflies.inStride());
            FloatVector b = fromArray(SPECIES, in, from + (radix - j) * butterflies.inStride());
            a.add(b).intoArray(folded, to + (4 * j - 2) * LANES);
            a.sub(b).intoArray(folded, to + 4 * j * LANES);
        }
    }

    /** Outputs k and radix - k, which share their cosine and sine sums. */
    private void oddPair(float[] folded, float[] powers, Strip out, int to, int k) {
        FloatVector cr = fromArray(SPECIES, folded, 0), ci = fromArray(SPECIES, folded, LANES);
        FloatVector sr = broadcast(SPECIES, 0), si = sr;
        for (int j = 0; j < powers.length - 1; j += 2) {
            cr = fromArray(SPECIES, folded, (2 * j + 2) * LANES).mul(powers[j]).add(cr);
            ci = fromArray(SPECIES, folded, (2 * j + 3) * LANES).mul(powers[j]).add(ci);
            sr = fromArray(SPECIES, folded, (2 * j + 4) * LANES).mul(powers[j + 1]).add(sr);
            si = fromArray(SPECIES, folded, (2 * j + 5) * LANES).mul(powers[j + 1]).add(si);
        }
        int own = to + k * butterflies.outStride(),
                mirror = to + (k == 0 ? 0 : radix - k) * butterflies.outStride();
        cr.sub(si).intoArray(out.re(), own);
        ci.add(sr).intoArray(out.im(), own);
        cr.add(si).intoArray(out.re(), mirror);
        ci.sub(sr).intoArray(out.im(), mirror);
    }
}
