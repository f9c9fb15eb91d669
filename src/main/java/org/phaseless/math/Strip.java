package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/** A vector's width of complex sequences side by side: element i of each is at {@link #at}(i). */
record Strip(float[] re, float[] im) {
    Strip(int length) {
        this(new float[at(length)], new float[at(length)]);
    }

    static int at(int element) {
        return Simd.START + element * Simd.LANES;
    }

    /** Multiplies one element by the complex factor at the given place of an interleaved table. */
    void rotate(int at, float[] table, int factor) {
        FloatVector real = fromArray(SPECIES, re, at), imaginary = fromArray(SPECIES, im, at);
        real.mul(table[factor]).sub(imaginary.mul(table[factor + 1])).intoArray(re, at);
        real.mul(table[factor + 1]).add(imaginary.mul(table[factor])).intoArray(im, at);
    }

    /** Multiplies the first elements, one for each factor of an interleaved table. */
    void rotate(float[] table) {
        for (int i = 0; 2 * i < table.length; i++) {
            rotate(at(i), table, 2 * i);
        }
    }

    /** The same data with the parts exchanged, on which a forward transform is the inverse. */
    Strip swapped() {
        return new Strip(im, re);
    }
}
