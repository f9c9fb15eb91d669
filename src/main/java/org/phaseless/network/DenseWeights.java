package org.phaseless.network;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.phaseless.math.Vectors;

/**
 * A dense layer in the open, for a method that needs more than its products.
 *
 * @param rows the weights, one row for each input
 * @param rectified whether a ReLU follows
 */
public record DenseWeights(float[][] rows, float[] bias, boolean rectified, double meanSquare) {
    /**
     * The layers of a graph that has nothing else but ReLUs, one after each but perhaps the last;
     * else none.
     */
    public static List<DenseWeights> of(FlatGraph graph) {
        List<Program.Instruction> steps;
        try {
            steps = GraphCompiler.compile(graph).steps();
        } catch (UnsupportedOperationException _) {
            return List.of();
        }
        Layer relu = new Layer.Activate(new Activation.Rectifier(0, Float.POSITIVE_INFINITY));
        if (!IntStream.range(0, steps.size())
                .allMatch(i ->
                        steps.get(i).in() == i
                                && (i % 2 == 0
                                        ? steps.get(i).layer() instanceof Dense
                                        : steps.get(i).layer().equals(relu)))) {
            return List.of();
        }
        return IntStream.iterate(0, i -> i < steps.size(), i -> i + 2)
                .mapToObj(i ->
                        read(
                                steps.get(i),
                                i == 0 ? graph.latentSize() : steps.get(i - 1).size(),
                                i + 1 < steps.size()))
                .toList();
    }

    /** From what the layer makes of each unit vector, and of zero. */
    private static DenseWeights read(Program.Instruction step, int inputs, boolean rectified) {
        float[][] units = new float[inputs + 1][inputs];
        IntStream.range(0, inputs).forEach(i -> units[i][i] = 1);
        float[][] out = new float[inputs + 1][step.size()];
        step.layer().forward(new Layer.Ports(units, units, out));
        float[][] rows = Arrays.copyOf(out, inputs);
        Arrays.stream(rows).forEach(row -> Vectors.add(row, -1, out[inputs]));
        return new DenseWeights(
                rows,
                out[inputs],
                rectified,
                Arrays.stream(rows).mapToDouble(row -> Vectors.dot(row, row)).sum()
                        / inputs
                        / step.size());
    }

    public int inputs() {
        return rows.length;
    }

    public float[] apply(float[] x) {
        float[] z = bias.clone();
        IntStream.range(0, rows.length).forEach(i -> Vectors.add(z, x[i], rows[i]));
        return z;
    }

    public float[] transposed(float[] z) {
        return Vectors.of(rows.length, i -> Vectors.dot(rows[i], z));
    }
}
