package org.phaseless.bench;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.phaseless.Fixtures;
import org.phaseless.math.Parallel;
import org.phaseless.network.Engine;
import org.phaseless.network.EngineChoice;
import org.phaseless.network.Gpu;
import org.phaseless.prior.Generator;
import org.phaseless.prior.Priors;

/**
 * Checks that TensorFlow, on a GPU if there is one, agrees with the Java engine, and times both.
 */
record EngineBenchmark(Workbench bench) {
    private static final double AGREEMENT = 1e-4;

    void run() {
        String prior = bench.argument("prior", Priors.DIGITS);
        int threads = Runtime.getRuntime().availableProcessors();
        System.out.println(Gpu.describe());
        try (Generator java = Generator.open(prior, EngineChoice.JAVA, threads);
                Generator tensorFlow = Generator.open(prior, EngineChoice.TENSORFLOW, threads)) {
            double difference =
                    Fixtures.relativeError(gradient(tensorFlow, 3).get(), gradient(java, 3).get());
            System.out.printf(
                    "TensorFlow ran on the %s. The gradients differ by %.1e.%n",
                    tensorFlow.engine().device(), difference);
            if (!(difference < AGREEMENT)) {
                throw new IllegalStateException("The engines disagree.");
            }
        }
        Workbench.header("Batch", "Java, ms", "TensorFlow, ms");
        for (int batch : List.of(1, 6, 48)) {
            System.out.printf(
                    "| %d | %.3g | %.3g |%n",
                    batch,
                    1000 * seconds(prior, EngineChoice.JAVA, batch, threads),
                    1000 * seconds(prior, EngineChoice.TENSORFLOW, batch, threads));
        }
    }

    /** The time of G(z) and its gradient. */
    static double seconds(String prior, EngineChoice engine, int batch, int threads) {
        try (Generator generator = Generator.open(prior, engine, threads)) {
            return Parallel.withThreads(
                    threads, () -> Workbench.warmSeconds(gradient(generator, batch)::get));
        }
    }

    /** That of half the logits' squared norm, for the first latent vector of a batch. */
    private static Supplier<float[]> gradient(Generator generator, int batch) {
        Engine.Pass pass = generator.engine().newPass(batch);
        float[][] latents = generator.drawLatents(batch, new SplittableRandom(0));
        return () -> pass.backward(pass.forward(latents))[0];
    }
}
