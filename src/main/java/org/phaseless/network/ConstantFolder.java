package org.phaseless.network;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import org.phaseless.network.Value.Constant;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.TensorProto;

/** Evaluates the operations that exporters put on weights and shapes. */
final class ConstantFolder {
    private ConstantFolder() {}

    static Constant fold(NodeDef node, List<Constant> in) {
        return switch (node.getOp()) {
            case "Const" -> decode(node);
            case "Add", "AddV2" -> combine(node, in, (a, b) -> a + b);
            case "Sub" -> combine(node, in, (a, b) -> a - b);
            case "Mul" -> combine(node, in, (a, b) -> a * b);
            case "RealDiv" -> combine(node, in, (a, b) -> a / b);
            case "Rsqrt" -> map(in.getFirst(), a -> 1 / Math.sqrt(a));
            case "Sqrt" -> map(in.getFirst(), Math::sqrt);
            case "Cast" ->
                    map(
                            in.getFirst(),
                            a ->
                                    node.getAttrOrThrow("DstT").getType() == DataType.DT_FLOAT
                                            ? a
                                            : (long) a);
            case "Pack" -> join(node, in, 0);
            case "ConcatV2" -> join(node, in.subList(0, in.size() - 1), 1);
            case "StridedSlice" -> slice(node, in);
            default -> throw Value.unsupported(node);
        };
    }

    static Constant vector(int[] values) {
        return generate(new int[] {values.length}, i -> values[i]);
    }

    /** Whether a constant broadcasts over a shape by plain repetition. */
    static boolean repeatsOver(int[] constant, int[] shape) {
        int[] tail = Arrays.stream(constant).dropWhile(n -> n == 1).toArray();
        return constant.length <= shape.length
                && Arrays.equals(
                        tail, Arrays.copyOfRange(shape, shape.length - tail.length, shape.length));
    }

    static Constant map(Constant in, DoubleUnaryOperator function) {
        return generate(in.shape(), i -> function.applyAsDouble(in.values()[i]));
    }

    static Constant generate(int[] shape, IntToDoubleFunction element) {
        float[] values = new float[Shapes.size(shape)];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) element.applyAsDouble(i);
        }
        return new Constant(shape, values);
    }

    private static Constant decode(NodeDef node) {
        TensorProto tensor = node.getAttrOrThrow("value").getTensor();
        int[] shape = Shapes.of(tensor.getTensorShape());
        ByteBuffer bytes =
                tensor.getTensorContent().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.hasRemaining() && tensor.getDtype() == DataType.DT_FLOAT) {
            float[] values = new float[Shapes.size(shape)];
            bytes.asFloatBuffer().get(values);
            return new Constant(shape, values);
        }
        return switch (tensor.getDtype()) {
            case DT_FLOAT -> listed(shape, tensor.getFloatValList());
            case DT_INT32 ->
                    bytes.hasRemaining()
                            ? generate(shape, _ -> bytes.getInt())
                            : listed(shape, tensor.getIntValList());
            case DT_INT64 ->
                    bytes.hasRemaining()
                            ? generate(shape, _ -> (double) bytes.getLong())
                            : listed(shape, tensor.getInt64ValList());
            default -> throw Value.unsupported(node);
        };
    }

    /** A short list is continued with its last value. */
    private static Constant listed(int[] shape, List<? extends Number> values) {
        return generate(
                shape,
                i ->
                        values.isEmpty()
                                ? 0
                                : values.get(Math.min(i, values.size() - 1)).doubleValue());
    }

    private static Constant combine(
            NodeDef node, List<Constant> in, DoubleBinaryOperator operator) {
        float[] a = in.get(0).values();
        float[] b = in.get(1).values();
        boolean firstIsLarger = repeatsOver(in.get(1).shape(), in.get(0).shape());
        Value.require(firstIsLarger || repeatsOver(in.get(0).shape(), in.get(1).shape()), node);
        return generate(
                in.get(firstIsLarger ? 0 : 1).shape(),
                i -> operator.applyAsDouble(a[i % a.length], b[i % b.length]));
    }

    private static Constant join(NodeDef node, List<Constant> parts, int rank) {
        Value.require(parts.stream().allMatch(part -> part.shape().length == rank), node);
        return vector(
                parts.stream().flatMapToInt(part -> Arrays.stream(part.integers())).toArray());
    }

    private static Constant slice(NodeDef node, List<Constant> in) {
        Attributes attributes = new Attributes(node);
        Value.require(
                in.get(0).shape().length == 1
                        && Arrays.equals(in.get(3).integers(), new int[] {1})
                        && attributes.integer("ellipsis_mask") + attributes.integer("new_axis_mask")
                                == 0,
                node);
        float[] values = in.get(0).values();
        int begin = attributes.integer("begin_mask") == 1 ? 0 : index(in.get(1), values.length);
        int end =
                attributes.integer("end_mask") == 1
                        ? values.length
                        : index(in.get(2), values.length);
        int[] shape =
                attributes.integer("shrink_axis_mask") == 1 ? new int[0] : new int[] {end - begin};
        return generate(shape, i -> values[begin + i]);
    }

    private static int index(Constant position, int length) {
        int index = position.integers()[0];
        return index < 0 ? index + length : Math.min(index, length);
    }
}
