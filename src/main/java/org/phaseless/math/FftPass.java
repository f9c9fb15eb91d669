package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * One pass of a Stockham FFT (decimation in frequency) over a strip: a vector of independent
 * transforms side by side, with element i at i * LANES.
 */
final class FftPass {
    private final int radix;

    /** Butterflies that follow each other with the same twiddle factors. */
    private final int run;

    /** Floats from one input of a butterfly to the next. */
    private final int inStride;

    /** Floats from one output of a butterfly to the next. */
    private final int outStride;

    /** The factors of outputs 1 to radix - 1 for each run, real and imaginary parts in turn. */
    private final float[] twiddles;

    /** The radix's own roots of unity. */
    private final float[] roots;

    /** The pass that follows those whose radices multiply to run, in a transform of this length. */
    FftPass(int length, int radix, int run) {
        this.radix = radix;
        this.run = run;
        inStride = length / radix * LANES;
        outStride = run * LANES;
        int runs = length / radix / run;
        twiddles = new float[2 * (radix - 1) * runs];
        for (int p = 0; p < runs; p++) {
            for (int k = 1; k < radix; k++) {
                setRoot(twiddles, p * (radix - 1) + k - 1, (double) p * k / (runs * radix));
            }
        }
        roots = new float[2 * radix];
        for (int k = 0; k < radix; k++) {
            setRoot(roots, k, (double) k / radix);
        }
    }

    private static void setRoot(float[] table, int index, double turns) {
        table[2 * index] = (float) Math.cos(2 * Math.PI * turns);
        table[2 * index + 1] = (float) -Math.sin(2 * Math.PI * turns);
    }

    void apply(Strip in, Strip out) {
        int from = 0;
        for (int twiddle = 0, to = 0; from < inStride; twiddle += 2 * (radix - 1)) {
            for (int q = 0; q < run; q++, from += LANES, to += LANES) {
                if (radix == 4) {
                    four(in.re(), in.im(), from, out.re(), out.im(), to, twiddle);
                } else {
                    butterfly(in, from, out, to);
                    for (int k = 1; twiddle > 0 && k < radix; k++) {
                        out.rotate(to + k * outStride, twiddles, twiddle + 2 * (k - 1));
                    }
                }
            }
            to += (radix - 1) * outStride;
        }
    }

    /** Most of the work is radix 4, so it alone applies its twiddle factors in registers. */
    private void four(
            float[] re, float[] im, int from, float[] outRe, float[] outIm, int to, int at) {
        FloatVector ar = fromArray(SPECIES, re, from), ai = fromArray(SPECIES, im, from);
        FloatVector br = fromArray(SPECIES, re, from + inStride),
                bi = fromArray(SPECIES, im, from + inStride);
        FloatVector cr = fromArray(SPECIES, re, from + 2 * inStride),
                ci = fromArray(SPECIES, im, from + 2 * inStride);
        FloatVector dr = fromArray(SPECIES, re, from + 3 * inStride),
                di = fromArray(SPECIES, im, from + 3 * inStride);
        FloatVector pr = ar.add(cr), pi = ai.add(ci), qr = ar.sub(cr), qi = ai.sub(ci);
        FloatVector sr = br.add(dr), si = bi.add(di), tr = br.sub(dr), ti = bi.sub(di);
        pr.add(sr).intoArray(outRe, to);
        pi.add(si).intoArray(outIm, to);
        FloatVector xr = qr.add(ti), xi = qi.sub(tr);
        xr.mul(twiddles[at]).sub(xi.mul(twiddles[at + 1])).intoArray(outRe, to + outStride);
        xr.mul(twiddles[at + 1]).add(xi.mul(twiddles[at])).intoArray(outIm, to + outStride);
        FloatVector yr = pr.sub(sr), yi = pi.sub(si);
        yr.mul(twiddles[at + 2]).sub(yi.mul(twiddles[at + 3])).intoArray(outRe, to + 2 * outStride);
        yr.mul(twiddles[at + 3]).add(yi.mul(twiddles[at + 2])).intoArray(outIm, to + 2 * outStride);
        FloatVector zr = qr.sub(ti), zi = qi.add(tr);
        zr.mul(twiddles[at + 4]).sub(zi.mul(twiddles[at + 5])).intoArray(outRe, to + 3 * outStride);
        zr.mul(twiddles[at + 5]).add(zi.mul(twiddles[at + 4])).intoArray(outIm, to + 3 * outStride);
    }

    /**
     * Radix 2, or any odd one, whose inputs j and radix - j first become their sum and difference.
     */
    private void butterfly(Strip in, int from, Strip out, int to) {
        if (radix == 2) {
            sumAndDifference(in.re(), from, from + inStride, out.re(), to, to + outStride);
            sumAndDifference(in.im(), from, from + inStride, out.im(), to, to + outStride);
            return;
        }
        for (int near = from + inStride, far = from + (radix - 1) * inStride;
                near < far;
                near += inStride, far -= inStride) {
            sumAndDifference(in.re(), near, far, in.re(), near, far);
            sumAndDifference(in.im(), near, far, in.im(), near, far);
        }
        for (int k = 0; 2 * k < radix; k++) {
            oddPair(in, from, out, to, k);
        }
    }

    private static void sumAndDifference(
            float[] in, int first, int second, float[] out, int sum, int difference) {
        FloatVector a = fromArray(SPECIES, in, first), b = fromArray(SPECIES, in, second);
        a.add(b).intoArray(out, sum);
        a.sub(b).intoArray(out, difference);
    }

    /** Outputs k and radix - k, which share their cosine and sine sums. */
    private void oddPair(Strip in, int from, Strip out, int to, int k) {
        FloatVector cr = fromArray(SPECIES, in.re(), from), ci = fromArray(SPECIES, in.im(), from);
        FloatVector sr = broadcast(SPECIES, 0), si = sr;
        for (int j = 1, root = k; 2 * j < radix; j++, root += root + k < radix ? k : k - radix) {
            int near = from + j * inStride;
            int far = from + (radix - j) * inStride;
            cr = fromArray(SPECIES, in.re(), near).mul(roots[2 * root]).add(cr);
            ci = fromArray(SPECIES, in.im(), near).mul(roots[2 * root]).add(ci);
            sr = fromArray(SPECIES, in.re(), far).mul(roots[2 * root + 1]).add(sr);
            si = fromArray(SPECIES, in.im(), far).mul(roots[2 * root + 1]).add(si);
        }
        int mirror = to + (k == 0 ? 0 : radix - k) * outStride;
        cr.sub(si).intoArray(out.re(), to + k * outStride);
        ci.add(sr).intoArray(out.im(), to + k * outStride);
        cr.add(si).intoArray(out.re(), mirror);
        ci.sub(sr).intoArray(out.im(), mirror);
    }
}
