package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;

/**
 * Products of one vector with a run of a matrix's rows, where they lie: four rows at a time, so
 * that the vector is read once for the four.
 *
 * @param values the matrix, row after row
 */
public record RowProducts(float[] values, int columns) {
    /** Adds sign (row . x) to out[i] for each of count rows. The vector starts at xFrom. */
    public void multiply(int firstRow, int count, float sign, float[] x, int xFrom, float[] out) {
        int whole = count - count % 4;
        for (int i = 0; i < whole; i += 4) {
            multiplyFour((firstRow + i) * columns, sign, x, xFrom, out, i);
        }
        for (int i = columns % LANES == 0 ? whole : 0; i < count; i++) {
            int done = i < whole ? columns - columns % LANES : 0;
            out[i] +=
                    sign
                            * (float)
                                    Vectors.dot(
                                            values,
                                            (firstRow + i) * columns + done,
                                            x,
                                            xFrom + done,
                                            columns - done);
        }
    }

    private void multiplyFour(int p, float sign, float[] x, int xFrom, float[] out, int to) {
        int q = p + columns, r = q + columns, s = r + columns;
        FloatVector a = broadcast(SPECIES, 0), b = a, c = a, d = a;
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector v = fromArray(SPECIES, x, xFrom + j);
            a = v.mul(fromArray(SPECIES, values, p + j)).add(a);
            b = v.mul(fromArray(SPECIES, values, q + j)).add(b);
            c = v.mul(fromArray(SPECIES, values, r + j)).add(c);
            d = v.mul(fromArray(SPECIES, values, s + j)).add(d);
        }
        out[to] += sign * Simd.sum(a);
        out[to + 1] += sign * Simd.sum(b);
        out[to + 2] += sign * Simd.sum(c);
        out[to + 3] += sign * Simd.sum(d);
    }

    /** Adds sign weights[i] times each of count rows to the vector that starts at sumFrom. */
    public void accumulate(
            int firstRow, int count, float sign, float[] weights, float[] sum, int sumFrom) {
        int whole = count - count % 4;
        for (int i = 0; i < whole; i += 4) {
            accumulateFour((firstRow + i) * columns, sign, weights, i, sum, sumFrom);
        }
        for (int i = columns % LANES == 0 ? whole : 0; i < count; i++) {
            int done = i < whole ? columns - columns % LANES : 0;
            Vectors.add(
                    sum,
                    sumFrom + done,
                    sign * weights[i],
                    values,
                    (firstRow + i) * columns + done,
                    columns - done);
        }
    }

    private void accumulateFour(
            int from, float sign, float[] weights, int at, float[] sum, int to) {
        FloatVector a = broadcast(SPECIES, sign * weights[at]),
                b = broadcast(SPECIES, sign * weights[at + 1]);
        FloatVector c = broadcast(SPECIES, sign * weights[at + 2]),
                d = broadcast(SPECIES, sign * weights[at + 3]);
        for (int j = 0; j <= columns - LANES; j += LANES) {
            FloatVector total =
                    a.mul(fromArray(SPECIES, values, from + j))
                            .add(fromArray(SPECIES, sum, to + j));
            total = b.mul(fromArray(SPECIES, values, from + columns + j)).add(total);
            total = c.mul(fromArray(SPECIES, values, from + 2 * columns + j)).add(total);
            d.mul(fromArray(SPECIES, values, from + 3 * columns + j))
                    .add(total)
                    .intoArray(sum, to + j);
        }
    }
}
