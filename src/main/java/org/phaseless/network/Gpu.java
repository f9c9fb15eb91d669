package org.phaseless.network;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/** Whether TensorFlow could have a GPU here. */
public final class Gpu {
    /** What the CUDA build of TensorFlow loads, in the order in which it needs them. */
    private static final List<Map.Entry<String, String>> LIBRARIES =
            List.of(
                    Map.entry("libcuda.so.1", "NVIDIA's driver"),
                    Map.entry("libcudart.so.12", "CUDA 12"),
                    Map.entry("libcublas.so.12", "cuBLAS of CUDA 12"),
                    Map.entry("libcudnn.so.9", "cuDNN 9"));

    private Gpu() {}

    /** Looks for the CUDA build's library without loading it. */
    static boolean isBuiltFor() {
        return Gpu.class.getResource(
                        "/org/tensorflow/internal/c_api/linux-x86_64-gpu/libjnitensorflow.so")
                != null;
    }

    /** Why no GPU is in use, as a clause. */
    static String obstacle() {
        return !isBuiltFor()
                ? "this build has no GPU support"
                : LIBRARIES.stream()
                        .filter(library -> !loads(library.getKey()))
                        .findFirst()
                        .map(library ->
                                library.getValue() + " is missing (" + library.getKey() + ")")
                        .orElse("the driver shows no usable GPU");
    }

    @SuppressWarnings("restricted") // The launchers enable native access.
    private static boolean loads(String library) {
        try (Arena arena = Arena.ofConfined()) {
            SymbolLookup.libraryLookup(library, arena);
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    /** One sentence: the GPU on which TensorFlow has just computed, or why there is none. */
    public static String describe() {
        if (isBuiltFor()) {
            try (Graph graph = new Graph();
                    Session session = TensorFlowSessions.open(graph, 1);
                    TFloat32 one = TensorFlowSessions.tensor(new float[] {1}, 1, 1)) {
                Ops tf = Ops.create(graph);
                Operand<TFloat32> input = tf.placeholder(TFloat32.class);
                try (Result result =
                        session.runner()
                                .feed(input, one)
                                .fetch(tf.linalg.matMul(input, input))
                                .setOptions(TensorFlowSessions.WITH_PLACEMENT)
                                .runAndFetchMetadata()) {
                    if (TensorFlowSessions.device(result).equals("gpu")) {
                        return "TensorFlow runs on the GPU: " + models() + ".";
                    }
                }
            }
        }
        return "No GPU is used, as " + obstacle() + ".";
    }

    private static String models() {
        try (Stream<Path> cards = Files.list(Path.of("/proc/driver/nvidia/gpus"))) {
            return Files.readAllLines(
                            cards.sorted()
                                    .findFirst()
                                    .orElseThrow(IOException::new)
                                    .resolve("information"))
                    .getFirst()
                    .replaceFirst("Model:\\s*", "");
        } catch (IOException _) {
            return "device 0";
        }
    }
}
