package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.ArrayList;
import java.util.List;
import jdk.incubator.vector.FloatVector;

/** A small matrix that mixes whole arrays, whose length must be a multiple of the lanes. */
public final class Mixture {
    /** Terms in one call of the kernel. A later call takes the sum so far as its first. */
    private static final int TERMS = 4;

    private static final int SO_FAR = -1;

    private record Call(int out, int[] in, float[] factors) {}

    private final List<Call> calls = new ArrayList<>();
    private final int inputs;
    private final int outputs;

    public Mixture(int outputs, int inputs, PackedMatrix.Entries entries) {
        this.inputs = inputs;
        this.outputs = outputs;
        for (int out = 0; out < outputs; out++) {
            calls.add(new Call(out, new int[TERMS], new float[TERMS]));
            for (int in = 0, term = 0; in < inputs; in++) {
                if (Math.abs(entries.at(out, in)) < 1e-9) {
                    continue;
                }
                if (term == TERMS) {
                    calls.add(new Call(out, new int[] {SO_FAR, 0, 0, 0}, new float[] {1, 0, 0, 0}));
                    term = 1;
                }
                calls.getLast().in[term] = in;
                calls.getLast().factors[term++] = entries.at(out, in);
            }
        }
    }

    /**
     * Mixes a grid of arrays, row after row: down by this matrix, and then across by another.
     *
     * @param between scratch, for as many arrays as either grid has
     */
    public void apply(Mixture across, float[][] in, float[][] between, float[][] out) {
        for (int column = 0; column < across.inputs; column++) {
            mix(in, column, between, column, across.inputs);
        }
        for (int row = 0; row < outputs; row++) {
            across.mix(between, row * across.inputs, out, row * across.outputs, 1);
        }
    }

    private void mix(float[][] in, int from, float[][] out, int to, int step) {
        for (Call call : calls) {
            float[] sum = out[to + call.out * step];
            add(
                    call.factors,
                    call.in[0] == SO_FAR ? sum : in[from + call.in[0] * step],
                    in[from + call.in[1] * step],
                    in[from + call.in[2] * step],
                    in[from + call.in[3] * step],
                    sum);
        }
    }

    private static void add(
            float[] factors, float[] p, float[] q, float[] r, float[] s, float[] sum) {
        FloatVector a = broadcast(SPECIES, factors[0]), b = broadcast(SPECIES, factors[1]);
        FloatVector c = broadcast(SPECIES, factors[2]), d = broadcast(SPECIES, factors[3]);
        for (int i = 0; i < sum.length; i += LANES) {
            a.mul(fromArray(SPECIES, p, i))
                    .add(b.mul(fromArray(SPECIES, q, i)))
                    .add(c.mul(fromArray(SPECIES, r, i)).add(d.mul(fromArray(SPECIES, s, i))))
                    .intoArray(sum, i);
        }
    }
}
