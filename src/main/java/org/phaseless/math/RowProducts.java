package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.Arrays;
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
            int from = (firstRow + i) * columns;
            multiplyFour(
                    new int[] {from, from + columns, from + 2 * columns, from + 3 * columns},
                    sign,
                    x,
                    xFrom,
                    out,
                    i);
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

    /**
     * Writes row . x for the first count of some rows, whose list and results have three places to
     * spare. The columns must fill whole vectors.
     */
    public void multiply(int[] rows, int count, float[] x, float[] out) {
        Arrays.fill(rows, count, count + 3, 0);
        Arrays.fill(out, 0, count + 3, 0);
        for (int i = 0; i < count; i += 4) {
            multiplyFour(
                    new int[] {
                        rows[i] * columns,
                        rows[i + 1] * columns,
                        rows[i + 2] * columns,
                        rows[i + 3] * columns
                    },
                    1,
                    x,
                    0,
                    out,
                    i);
        }
    }

    private void multiplyFour(int[] starts, float sign, float[] x, int xFrom, float[] out, int to) {
        int p = starts[0], q = starts[1], r = starts[2], s = starts[3];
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
