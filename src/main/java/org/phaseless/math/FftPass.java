package org.phaseless.math;

import jdk.incubator.vector.FloatVector;

import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.load;

/**
 * One pass of a Stockham FFT (decimation in frequency) over a strip: a vector of independent
 * transforms side by side, with element i at i * LANES.
 */
final class FftPass {
    private static final float SIN_60 = (float) Math.sin(Math.PI / 3);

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
                switch (radix) {
                    case 2 -> two(in, from, out, to, twiddle);
                    case 3 -> three(in, from, out, to, twiddle);
                    case 4 -> four(in, from, out, to, twiddle);
                    default -> odd(in, from, out, to, twiddle);
                }
            }
            to += (radix - 1) * outStride;
        }
    }

    private void two(Strip in, int from, Strip out, int to, int twiddle) {
        FloatVector ar = load(in.re(), from), ai = load(in.im(), from);
        FloatVector br = load(in.re(), from + inStride), bi = load(in.im(), from + inStride);
        out.set(to, ar.add(br), ai.add(bi));
        out.setRotated(to + outStride, ar.sub(br), ai.sub(bi), twiddles, twiddle);
    }

    private void three(Strip in, int from, Strip out, int to, int twiddle) {
        FloatVector ar = load(in.re(), from), ai = load(in.im(), from);
        FloatVector br = load(in.re(), from + inStride), bi = load(in.im(), from + inStride);
        FloatVector cr = load(in.re(), from + 2 * inStride), ci = load(in.im(), from + 2 * inStride);
        FloatVector sr = br.add(cr), si = bi.add(ci);
        FloatVector dr = br.sub(cr).mul(SIN_60), di = bi.sub(ci).mul(SIN_60);
        FloatVector mr = ar.sub(sr.mul(0.5f)), mi = ai.sub(si.mul(0.5f));
        out.set(to, ar.add(sr), ai.add(si));
        out.setRotated(to + outStride, mr.add(di), mi.sub(dr), twiddles, twiddle);
        out.setRotated(to + 2 * outStride, mr.sub(di), mi.add(dr), twiddles, twiddle + 2);
    }

    private void four(Strip in, int from, Strip out, int to, int twiddle) {
        FloatVector ar = load(in.re(), from), ai = load(in.im(), from);
        FloatVector br = load(in.re(), from + inStride), bi = load(in.im(), from + inStride);
        FloatVector cr = load(in.re(), from + 2 * inStride), ci = load(in.im(), from + 2 * inStride);
        FloatVector dr = load(in.re(), from + 3 * inStride), di = load(in.im(), from + 3 * inStride);
        FloatVector pr = ar.add(cr), pi = ai.add(ci), qr = ar.sub(cr), qi = ai.sub(ci);
        FloatVector sr = br.add(dr), si = bi.add(di), tr = br.sub(dr), ti = bi.sub(di);
        out.set(to, pr.add(sr), pi.add(si));
        out.setRotated(to + outStride, qr.add(ti), qi.sub(tr), twiddles, twiddle);
        out.setRotated(to + 2 * outStride, pr.sub(sr), pi.sub(si), twiddles, twiddle + 2);
        out.setRotated(to + 3 * outStride, qr.sub(ti), qi.add(tr), twiddles, twiddle + 4);
    }

    /** Any odd radix. Inputs j and radix - j are first replaced by their sum and difference. */
    private void odd(Strip in, int from, Strip out, int to, int twiddle) {
        FloatVector totalRe = load(in.re(), from), totalIm = load(in.im(), from);
        for (int j = 1; 2 * j < radix; j++) {
            int near = from + j * inStride;
            int far = from + (radix - j) * inStride;
            FloatVector ar = load(in.re(), near), ai = load(in.im(), near);
            FloatVector br = load(in.re(), far), bi = load(in.im(), far);
            FloatVector sr = ar.add(br), si = ai.add(bi);
            in.set(near, sr, si);
            in.set(far, ar.sub(br), ai.sub(bi));
            totalRe = totalRe.add(sr);
            totalIm = totalIm.add(si);
        }
        out.set(to, totalRe, totalIm);
        for (int k = 1; 2 * k < radix; k++) {
            oddPair(in, from, out, to, twiddle, k);
        }
    }

    /** Outputs k and radix - k, which share their cosine and sine sums. */
    private void oddPair(Strip in, int from, Strip out, int to, int twiddle, int k) {
        FloatVector cr = load(in.re(), from), ci = load(in.im(), from);
        FloatVector sr = Simd.all(0), si = Simd.all(0);
        for (int j = 1, root = k; 2 * j < radix; j++, root += root + k < radix ? k : k - radix) {
            int near = from + j * inStride;
            int far = from + (radix - j) * inStride;
            FloatVector cos = Simd.all(roots[2 * root]), sin = Simd.all(roots[2 * root + 1]);
            cr = Simd.fma(cos, load(in.re(), near), cr);
            ci = Simd.fma(cos, load(in.im(), near), ci);
            sr = Simd.fma(sin, load(in.re(), far), sr);
            si = Simd.fma(sin, load(in.im(), far), si);
        }
        int mirror = radix - k;
        out.setRotated(to + k * outStride, cr.sub(si), ci.add(sr), twiddles, twiddle + 2 * (k - 1));
        out.setRotated(to + mirror * outStride, cr.add(si), ci.sub(sr), twiddles, twiddle + 2 * (mirror - 1));
    }
}
