package org.phaseless.network;

import java.util.Arrays;
import org.tensorflow.proto.TensorShapeProto;

/** Tensor shapes, whose first axis is the batch and whose unknown lengths are negative. */
final class Shapes {
    private Shapes() {}

    static int[] of(TensorShapeProto shape) {
        return shape.getDimList().stream().mapToInt(dim -> (int) dim.getSize()).toArray();
    }

    static int size(int[] shape) {
        return Arrays.stream(shape).reduce(1, Math::multiplyExact);
    }

    static int[] sample(int[] shape) {
        return Arrays.stream(shape).skip(1).toArray();
    }

    /** The values in one sample of the batch, or -1 if that is not known. */
    static int sampleSize(int[] shape) {
        int[] sample = sample(shape);
        return sample.length == 0 || Arrays.stream(sample).anyMatch(n -> n <= 0)
                ? -1
                : size(sample);
    }

    static int[] withBatch(int batch, int[] shape) {
        int[] result = shape.clone();
        result[0] = batch;
        return result;
    }

    static String describe(int[] shape) {
        return Arrays.toString(shape).replace("-1", "any");
    }
}
