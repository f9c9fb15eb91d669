package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * The butterflies of one {@link FftPass}, and the kernels of its small radices, which apply the
 * twiddle factors in registers. Tables make each kernel one flat loop; nested ones, often of a
 * single turn, are a sixth slower.
 *
 * @param inStride floats from one input of a butterfly to the next
 * @param outStride the same for its outputs
 * @param twiddles the factors of outputs 1 to radix - 1, real and imaginary parts in turn
 * @param starts where each butterfly's first output goes
 * @param factors where its twiddle factors start
 */
record Butterflies(int inStride, int outStride, float[] twiddles, int[] starts, int[] factors) {
    private static final float SINE = (float) Math.sqrt(0.75);
    private static final float COS_1 = (float) Math.cos(0.4 * Math.PI);
    private static final float COS_2 = (float) Math.cos(0.8 * Math.PI);
    private static final float SIN_1 = (float) Math.sin(0.4 * Math.PI);
    private static final float SIN_2 = (float) Math.sin(0.8 * Math.PI);

    void two(float[] re, float[] im, float[] outRe, float[] outIm) {
        for (int i = 0; i < starts.length; i++) {
            int from = Simd.START + i * Simd.LANES, to = starts[i], at = factors[i];
            FloatVector ar = fromArray(SPECIES, re, from), ai = fromArray(SPECIES, im, from);
            FloatVector br = fromArray(SPECIES, re, from + inStride),
                    bi = fromArray(SPECIES, im, from + inStride);
            ar.add(br).intoArray(outRe, to);
            ai.add(bi).intoArray(outIm, to);
            FloatVector xr = ar.sub(br), xi = ai.sub(bi);
            xr.mul(twiddles[at]).sub(xi.mul(twiddles[at + 1])).intoArray(outRe, to + outStride);
            xr.mul(twiddles[at + 1]).add(xi.mul(twiddles[at])).intoArray(outIm, to + outStride);
        }
    }

    void three(float[] re, float[] im, float[] outRe, float[] outIm) {
        for (int i = 0; i < starts.length; i++) {
            int from = Simd.START + i * Simd.LANES, to = starts[i], at = factors[i];
            FloatVector ar = fromArray(SPECIES, re, from), ai = fromArray(SPECIES, im, from);
            FloatVector br = fromArray(SPECIES, re, from + inStride),
                    bi = fromArray(SPECIES, im, from + inStride);
            FloatVector cr = fromArray(SPECIES, re, from + 2 * inStride),
                    ci = fromArray(SPECIES, im, from + 2 * inStride);
            FloatVector sr = br.add(cr),
                    si = bi.add(ci),
                    tr = br.sub(cr).mul(SINE),
                    ti = bi.sub(ci).mul(SINE);
            ar.add(sr).intoArray(outRe, to);
            ai.add(si).intoArray(outIm, to);
            FloatVector mr = ar.sub(sr.mul(0.5f)), mi = ai.sub(si.mul(0.5f));
            FloatVector xr = mr.add(ti), xi = mi.sub(tr), yr = mr.sub(ti), yi = mi.add(tr);
            xr.mul(twiddles[at]).sub(xi.mul(twiddles[at + 1])).intoArray(outRe, to + outStride);
            xr.mul(twiddles[at + 1]).add(xi.mul(twiddles[at])).intoArray(outIm, to + outStride);
            yr.mul(twiddles[at + 2])
                    .sub(yi.mul(twiddles[at + 3]))
                    .intoArray(outRe, to + 2 * outStride);
            yr.mul(twiddles[at + 3])
                    .add(yi.mul(twiddles[at + 2]))
                    .intoArray(outIm, to + 2 * outStride);
        }
    }

    void four(float[] re, float[] im, float[] outRe, float[] outIm) {
        for (int i = 0; i < starts.length; i++) {
            int from = Simd.START + i * Simd.LANES, to = starts[i], at = factors[i];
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
            yr.mul(twiddles[at + 2])
                    .sub(yi.mul(twiddles[at + 3]))
                    .intoArray(outRe, to + 2 * outStride);
            yr.mul(twiddles[at + 3])
                    .add(yi.mul(twiddles[at + 2]))
                    .intoArray(outIm, to + 2 * outStride);
            FloatVector zr = qr.sub(ti), zi = qi.add(tr);
            zr.mul(twiddles[at + 4])
                    .sub(zi.mul(twiddles[at + 5]))
                    .intoArray(outRe, to + 3 * outStride);
            zr.mul(twiddles[at + 5])
                    .add(zi.mul(twiddles[at + 4]))
                    .intoArray(outIm, to + 3 * outStride);
        }
    }

    void five(float[] re, float[] im, float[] outRe, float[] outIm) {
        for (int i = 0; i < starts.length; i++) {
            int from = Simd.START + i * Simd.LANES, to = starts[i], at = factors[i];
            FloatVector br = fromArray(SPECIES, re, from + inStride),
                    bi = fromArray(SPECIES, im, from + inStride);
            FloatVector er = fromArray(SPECIES, re, from + 4 * inStride),
                    ei = fromArray(SPECIES, im, from + 4 * inStride);
            FloatVector pr = br.add(er), pi = bi.add(ei), qr = br.sub(er), qi = bi.sub(ei);
            FloatVector cr = fromArray(SPECIES, re, from + 2 * inStride),
                    ci = fromArray(SPECIES, im, from + 2 * inStride);
            FloatVector dr = fromArray(SPECIES, re, from + 3 * inStride),
                    di = fromArray(SPECIES, im, from + 3 * inStride);
            FloatVector sr = cr.add(dr), si = ci.add(di), tr = cr.sub(dr), ti = ci.sub(di);
            FloatVector ar = fromArray(SPECIES, re, from), ai = fromArray(SPECIES, im, from);
            ar.add(pr).add(sr).intoArray(outRe, to);
            ai.add(pi).add(si).intoArray(outIm, to);
            FloatVector mr = ar.add(pr.mul(COS_1)).add(sr.mul(COS_2)),
                    mi = ai.add(pi.mul(COS_1)).add(si.mul(COS_2));
            FloatVector nr = qr.mul(SIN_1).add(tr.mul(SIN_2)),
                    ni = qi.mul(SIN_1).add(ti.mul(SIN_2));
            FloatVector xr = mr.add(ni), xi = mi.sub(nr), yr = mr.sub(ni), yi = mi.add(nr);
            xr.mul(twiddles[at]).sub(xi.mul(twiddles[at + 1])).intoArray(outRe, to + outStride);
            xr.mul(twiddles[at + 1]).add(xi.mul(twiddles[at])).intoArray(outIm, to + outStride);
            yr.mul(twiddles[at + 6])
                    .sub(yi.mul(twiddles[at + 7]))
                    .intoArray(outRe, to + 4 * outStride);
            yr.mul(twiddles[at + 7])
                    .add(yi.mul(twiddles[at + 6]))
                    .intoArray(outIm, to + 4 * outStride);
            mr = ar.add(pr.mul(COS_2)).add(sr.mul(COS_1));
            mi = ai.add(pi.mul(COS_2)).add(si.mul(COS_1));
            nr = qr.mul(SIN_2).sub(tr.mul(SIN_1));
            ni = qi.mul(SIN_2).sub(ti.mul(SIN_1));
            FloatVector ur = mr.add(ni), ui = mi.sub(nr), vr = mr.sub(ni), vi = mi.add(nr);
            ur.mul(twiddles[at + 2])
                    .sub(ui.mul(twiddles[at + 3]))
                    .intoArray(outRe, to + 2 * outStride);
            ur.mul(twiddles[at + 3])
                    .add(ui.mul(twiddles[at + 2]))
                    .intoArray(outIm, to + 2 * outStride);
            vr.mul(twiddles[at + 4])
                    .sub(vi.mul(twiddles[at + 5]))
                    .intoArray(outRe, to + 3 * outStride);
            vr.mul(twiddles[at + 5])
                    .add(vi.mul(twiddles[at + 4]))
                    .intoArray(outIm, to + 3 * outStride);
        }
    }
}
