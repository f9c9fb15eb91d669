package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/** The cosine and sine of whole arrays, to 3e-7. */
final class Phasors {
    /** Adding 1.5 * 2^23 rounds a float to an integer. */
    private static final float ROUNDER = 0x1.8p23f;

    private Phasors() {}

    /** Writes the two parts of exp(2 pi i factor turns). The arrays must differ. */
    static void of(float factor, float[] turns, float[] re, float[] im) {
        for (int i = 0; turns.length < LANES && i < turns.length; i++) {
            re[i] = (float) Math.cos(2 * Math.PI * factor * turns[i]);
            im[i] = (float) Math.sin(2 * Math.PI * factor * turns[i]);
        }
        for (int from = 0; turns.length >= LANES && from < turns.length; from += Simd.RUN) {
            of(factor, turns, re, im, from, Math.min(turns.length, from + Simd.RUN));
        }
    }

    private static void of(float factor, float[] turns, float[] re, float[] im, int from, int to) {
        for (int i = from; i < to; i += LANES) {
            // The last vector overlaps the one before it.
            int at = Math.min(i, turns.length - LANES);
            FloatVector whole = fromArray(SPECIES, turns, at).mul(factor);
            FloatVector half = whole.sub(whole.add(ROUNDER).sub(ROUNDER)).mul((float) Math.PI);
            // Series for half of the angle, which is at most a quarter turn.
            FloatVector square = half.mul(half);
            FloatVector sin = square.mul(-2.3889859e-8f).add(2.7525562e-6f);
            sin = sin.mul(square).add(-1.9840874e-4f).mul(square).add(8.3333310e-3f);
            sin = sin.mul(square).add(-1 / 6f).mul(square).mul(half).add(half);
            FloatVector cos = square.mul(-2.6051615e-7f).add(2.4760495e-5f);
            cos = cos.mul(square).add(-1.3888378e-3f).mul(square).add(4.1666638e-2f);
            cos = cos.mul(square).add(-0.5f).mul(square).add(1);
            cos.add(sin).mul(cos.sub(sin)).intoArray(re, at);
            cos.add(cos).mul(sin).intoArray(im, at);
        }
    }
}
