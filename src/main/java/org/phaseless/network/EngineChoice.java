package org.phaseless.network;

import org.phaseless.BadInputException;

/** Which engine runs a generator. */
public enum EngineChoice {
    /** A GPU if there is one and the network is large, else Java if it knows every operation. */
    AUTO,
    JAVA,
    TENSORFLOW;

    /**
     * Multiplications for one image below which launching a GPU's kernels takes longer than Java.
     */
    private static final long WORTH_A_GPU = 20_000_000;

    /** An engine, and one sentence on why it runs where it does. */
    public record Chosen(Engine engine, String reason) {}

    public Chosen open(FlatGraph graph, int threads) {
        if (this == TENSORFLOW) {
            return tensorFlow(graph, threads, "TensorFlow was asked for");
        }
        JavaEngine java;
        try {
            java = new JavaEngine(graph);
        } catch (UnsupportedOperationException e) {
            if (this == JAVA) {
                throw new BadInputException(
                        "The Java engine cannot run this generator, as it lacks %s; use the engine"
                                + " 'tensorflow'.",
                        e.getMessage());
            }
            return tensorFlow(graph, threads, "The Java engine lacks " + e.getMessage());
        }
        if (this == JAVA) {
            return new Chosen(java, "The Java engine was asked for, and it runs on the CPU.");
        }
        if (!Gpu.isBuiltFor()) {
            return new Chosen(
                    java, "This build has no GPU support, and Java is the faster engine on a CPU.");
        }
        if (java.multiplications() < WORTH_A_GPU) {
            return new Chosen(java, "The generator is too small to gain from a GPU.");
        }
        Chosen candidate = tensorFlow(graph, threads, "The generator is large");
        if (candidate.engine.device().equals("gpu")) {
            return candidate;
        }
        candidate.engine.close();
        return new Chosen(java, "Java is the faster engine on a CPU, and " + Gpu.obstacle() + ".");
    }

    private static Chosen tensorFlow(FlatGraph graph, int threads, String why) {
        Engine engine = new TensorFlowEngine(graph, threads);
        String where =
                engine.device().equals("gpu") ? "TensorFlow placed it on the GPU" : Gpu.obstacle();
        return new Chosen(engine, why + "; " + where + ".");
    }
}
