package org.phaseless.network;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.math.Gemm;
import org.phaseless.math.Vectors;
import org.phaseless.network.Program.Instruction;

/** Runs the usual layers on the CPU with the Vector API, and needs no native library. */
final class JavaEngine implements Engine {
    /** Activations in one pass, beyond which a larger batch only takes more memory. */
    private static final long BATCH_FLOATS = 1 << 22;

    private final GraphCompiler.Compiled program;
    private final int latentSize;

    JavaEngine(FlatGraph graph) {
        program = GraphCompiler.compile(graph);
        latentSize = graph.latentSize();
    }

    long multiplications() {
        return program.steps().stream().mapToLong(step -> step.layer().multiplications()).sum();
    }

    @Override
    public String name() {
        return "java";
    }

    @Override
    public String device() {
        return "cpu";
    }

    @Override
    public int[] logitShape() {
        return program.shape();
    }

    @Override
    public int largestBatch() {
        return Math.clamp(
                BATCH_FLOATS / program.steps().stream().mapToLong(Instruction::size).sum(),
                1,
                Gemm.GROUP);
    }

    @Override
    public boolean rowsAreIndependent() {
        return true;
    }

    @Override
    public Pass newPass(int rows) {
        return new JavaPass(rows);
    }

    @Override
    public void close() {}

    private final class JavaPass implements Pass {
        private final List<Instruction> steps = program.steps();
        private final float[][][] values = new float[steps.size() + 1][][];
        private final float[][][] gradients = new float[steps.size() + 1][][];

        /** Whether a slot's gradient has had its first contribution, and where later ones wait. */
        private final boolean[] reached = new boolean[steps.size() + 1];

        private final Map<Integer, float[][]> contributions = new HashMap<>();
        private final Layer.Ports[] ports = new Layer.Ports[steps.size()];

        JavaPass(int rows) {
            values[0] = new float[rows][latentSize];
            gradients[0] = new float[rows][latentSize];
            for (int i = 0; i < steps.size(); i++) {
                Instruction step = steps.get(i);
                values[i + 1] = new float[rows][step.size()];

                ports[i] =
                        new Layer.Ports(
                                values[step.in()],
                                values[Math.max(0, step.second())],
                                values[i + 1]);
            }
        }

        @Override
        public float[][] forward(float[][] latents) {
            for (int row = 0; row < values[0].length; row++) {
                Vectors.copy(latents[row], values[0][row]);
            }
            for (int i = 0; i < ports.length; i++) {
                steps.get(i).layer().forward(ports[i]);
            }
            return values[program.output()];
        }

        @Override
        public float[][] backward(float[][] logitGradient) {
            for (int i = 0; i < steps.size(); i++) {
                // A denoiser never goes backwards, so these wait until they are needed.
                if (gradients[i + 1] == null && i + 1 != program.output()) {
                    gradients[i + 1] = new float[logitGradient.length][steps.get(i).size()];
                }
            }
            Arrays.fill(reached, false);
            reached[program.output()] = true;
            gradients[program.output()] = logitGradient;
            for (int i = ports.length - 1; i >= 0; i--) {
                if (reached[i + 1]) {
                    pullBack(i, steps.get(i).in(), false);
                    if (steps.get(i).second() != Program.NONE) {
                        pullBack(i, steps.get(i).second(), true);
                    }
                }
            }
            return gradients[0];
        }

        private void pullBack(int step, int slot, boolean second) {
            float[][] total = gradients[slot];
            float[][] target =
                    reached[slot]
                            ? contributions.computeIfAbsent(
                                    slot, _ -> new float[total.length][total[0].length])
                            : total;
            steps.get(step).layer().backward(ports[step], gradients[step + 1], second, target);
            for (int row = 0; reached[slot] && row < total.length; row++) {
                Vectors.add(total[row], 1, target[row]);
            }
            reached[slot] = true;
        }
    }
}
