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

    /** Floats from one input of a butterfly to the next. */
    private final int inStride;

    /** Floats from one output of a butterfly to the next. */
    private final int outStride;

    /** The factors of outputs 1 to radix - 1 for each run, real and imaginary parts in turn. */
    private final float[] twiddles;

    /** The radix's own roots of unity. */
    private final float[] roots;

    private final Butterflies small;

    /**
     * A run of butterflies shares its twiddle factors. This is the pass that follows those whose
     * radices multiply to run, in a transform of this length.
     */
    FftPass(int length, int radix, int run) {
        this.radix = radix;

        inStride = length / radix * LANES;
        outStride = run * LANES;
        int runs = length / radix / run;
        twiddles = new float[2 * (radix - 1) * runs];
        for (int p = 0; p < runs; p++) {
            for (int k = 1; k < radix; k++) {
                setRoot(twiddles, p * (radix - 1) + k - 1, (double) p * k / (runs * radix));
            }
        }
        small = new Butterflies(inStride, outStride, twiddles);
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
        float[] re = in.re(), im = in.im(), outRe = out.re(), outIm = out.im();
        for (int from = Simd.START, twiddle = 0, to = from;
                from < Simd.START + inStride;
                from += outStride, twiddle += 2 * (radix - 1), to += radix * outStride) {
            switch (radix) {
                case 2 -> small.two(re, im, from, outRe, outIm, to, twiddle);
                case 3 -> small.three(re, im, from, outRe, outIm, to, twiddle);
                case 4 -> small.four(re, im, from, outRe, outIm, to, twiddle);
                case 5 -> small.five(re, im, from, outRe, outIm, to, twiddle);
                default -> {
                    for (int i = 0; i < outStride; i += LANES) {
                        odd(in, from + i, out, to + i, twiddle);
                    }
                }
            }
        }
    }

    /** Any odd radix, whose inputs j and radix - j first become their sum and difference. */
    private void odd(Strip in, int from, Strip out, int to, int twiddle) {
        for (int near = from + inStride, far = from + (radix - 1) * inStride;
                near < far;
                near += inStride, far -= inStride) {
            sumAndDifference(in.re(), near, far);
            sumAndDifference(in.im(), near, far);
        }
        for (int k = 0; 2 * k < radix; k++) {
            oddPair(in, from, out, to, k);
        }
        for (int k = 1; twiddle > 0 && k < radix; k++) {
            out.rotate(to + k * outStride, twiddles, twiddle + 2 * (k - 1));
        }
    }

    private static void sumAndDifference(float[] in, int first, int second) {
        FloatVector a = fromArray(SPECIES, in, first), b = fromArray(SPECIES, in, second);
        a.add(b).intoArray(in, first);
        a.sub(b).intoArray(in, second);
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
