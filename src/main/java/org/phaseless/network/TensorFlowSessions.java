package org.phaseless.network;

import java.util.Arrays;
import org.tensorflow.Graph;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.proto.ConfigProto;
import org.tensorflow.proto.GPUOptions;
import org.tensorflow.proto.RunOptions;
import org.tensorflow.types.TFloat32;

/** What running and training with TensorFlow share: sessions, devices and copies of tensors. */
public final class TensorFlowSessions {
    /** Makes a run tell where its nodes were placed. */
    public static final RunOptions WITH_PLACEMENT =
            RunOptions.newBuilder().setOutputPartitionGraphs(true).build();

    private TensorFlowSessions() {}

    /** A session on so many CPU threads, which takes GPU memory only as it needs it. */
    public static Session open(Graph graph, int threads) {
        return new Session(
                graph,
                ConfigProto.newBuilder()
                        .setIntraOpParallelismThreads(threads)
                        .setInterOpParallelismThreads(threads)
                        .setAllowSoftPlacement(true)
                        .setGpuOptions(GPUOptions.newBuilder().setAllowGrowth(true))
                        .build());
    }

    /** Where a run that was made {@link #WITH_PLACEMENT} really computed: cpu or gpu. */
    public static String device(Result result) {
        boolean gpu =
                result.getMetadata().orElseThrow().getPartitionGraphsList().stream()
                        .flatMap(partition -> partition.getNodeList().stream())
                        .anyMatch(node ->
                                node.getDevice().contains("GPU")
                                        && !node.getOp()
                                                .matches(
                                                        "Const|NoOp|_(Host)?(Send|Recv)|_Arg|_Retval"));
        return gpu ? "gpu" : "cpu";
    }

    public static TFloat32 tensor(float[] values, int... shape) {
        return TFloat32.tensorOf(
                Shape.of(Arrays.stream(shape).asLongStream().toArray()),
                DataBuffers.of(values, true, false));
    }

    public static float[] floats(Tensor tensor) {
        float[] values = new float[(int) tensor.size()];
        tensor.asRawTensor().data().asFloats().read(values);
        return values;
    }
}
