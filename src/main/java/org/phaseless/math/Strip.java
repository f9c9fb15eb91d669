package org.phaseless.math;

import jdk.incubator.vector.FloatVector;

/** A vector's width of complex sequences side by side: element i of each is at i * LANES. */
record Strip(float[] re, float[] im) {
    Strip(int length) {
        this(new float[length * Simd.LANES], new float[length * Simd.LANES]);
    }

    void set(int at, FloatVector real, FloatVector imaginary) {
        real.intoArray(re, at);
        imaginary.intoArray(im, at);
    }

    /** Stores the value times the complex factor at the given place of an interleaved table. */
    void setRotated(int at, FloatVector real, FloatVector imaginary, float[] table, int factor) {
        FloatVector cos = Simd.all(table[factor]);
        FloatVector sin = Simd.all(table[factor + 1]);
        real.mul(cos).sub(imaginary.mul(sin)).intoArray(re, at);
        Simd.fma(real, sin, imaginary.mul(cos)).intoArray(im, at);
    }

    /** Multiplies the first elements, one for each factor of an interleaved table. */
    void rotate(float[] table) {
        for (int i = 0; 2 * i < table.length; i++) {
            int at = i * Simd.LANES;
            setRotated(at, Simd.load(re, at), Simd.load(im, at), table, 2 * i);
        }
    }

    /** The same data with the parts exchanged, on which a forward transform is the inverse. */
    Strip swapped() {
        return new Strip(im, re);
    }
}
