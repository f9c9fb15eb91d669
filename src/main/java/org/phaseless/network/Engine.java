package org.phaseless.network;

/** Runs a {@link FlatGraph}. Threads may share an engine, but each needs its own {@link Pass}. */
public interface Engine extends AutoCloseable {
    /** A batch on its way through the network and back. */
    interface Pass {
        /** Returns the logits of each latent vector, in arrays that the next call overwrites. */
        float[][] forward(float[][] latents);

        /**
         * Returns the gradient in the latents of the last forward call, given that in its logits.
         */
        float[][] backward(float[][] logitGradient);
    }

    /** As the report has it: java or tensorflow. */
    String name();

    /** Where the arithmetic really runs: cpu or gpu. */
    String device();

    /** The shape of one sample's logits. */
    int[] logitShape();

    /** The most rows that are worth putting into one pass. */
    int largestBatch();

    /** Whether a row's result is the same to the bit, whatever else is in its batch. */
    boolean rowsAreIndependent();

    Pass newPass(int rows);

    @Override
    void close();
}
