package org.phaseless.network;

import java.util.stream.IntStream;
import org.tensorflow.proto.NodeDef;

/** A tensor while a graph is being compiled for the Java engine. */
sealed interface Value {
    int[] shape();

    /** Weights or a shape. Floats hold the integers of any shape exactly. */
    record Constant(int[] shape, float[] values) implements Value {
        int[] integers() {
            return IntStream.range(0, values.length).map(i -> (int) values[i]).toArray();
        }
    }

    /**
     * A tensor that depends on the latent vector.
     *
     * @param slot 0 for the latent vector, else 1 + the index of the step that computes it
     * @param exclusive whether its one reader is all that will ever see that slot
     */
    record Varying(int[] shape, int slot, boolean exclusive) implements Value {}

    /** Stops compilation, where the Java engine lacks something that TensorFlow has. */
    static void require(boolean supported, NodeDef node) {
        if (!supported) {
            throw unsupported(node);
        }
    }

    static UnsupportedOperationException unsupported(NodeDef node) {
        return new UnsupportedOperationException(
                "the operation " + node.getOp() + " as this graph uses it");
    }

    static Constant constant(Value value, NodeDef node) {
        if (value instanceof Constant constant) {
            return constant;
        }
        throw unsupported(node);
    }
}
