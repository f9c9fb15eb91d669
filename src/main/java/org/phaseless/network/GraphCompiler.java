package org.phaseless.network;

import static org.phaseless.network.Value.constant;
import static org.phaseless.network.Value.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.phaseless.BadInputException;
import org.phaseless.network.Value.Constant;
import org.phaseless.network.Value.Varying;
import org.tensorflow.proto.NodeDef;

/**
 * Turns a flat graph into the Java engine's steps, or throws {@link UnsupportedOperationException}.
 * Shapes are worked out for one nominal batch; the steps then treat each sample alone.
 */
final class GraphCompiler {
    /** A prime that no layer is likely to have as a size, so that mixing of samples shows. */
    private static final int NOMINAL_BATCH = 11;

    private static final Activation SELU = new Activation.ExponentialLinear(1.050701f, 1.6732632f);

    /** The steps, the slot of the logits and the shape of one sample of them. */
    record Compiled(List<Program.Instruction> steps, int output, int[] shape) {}

    private final int batch;
    private final Program program;

    private GraphCompiler(int batch) {
        this.batch = batch;
        program = new Program(batch);
    }

    static Compiled compile(FlatGraph graph) {
        return new GraphCompiler(graph.inputShape()[0] > 0 ? graph.inputShape()[0] : NOMINAL_BATCH)
                .run(graph);
    }

    private Compiled run(FlatGraph graph) {
        Map<String, Long> readers =
                graph.nodes().stream()
                        .filter(node -> !node.getOp().equals("Shape"))
                        .flatMap(node -> node.getInputList().stream())
                        .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        Map<String, Value> values = new HashMap<>();
        values.put(
                graph.input(), new Varying(Shapes.withBatch(batch, graph.inputShape()), 0, false));
        for (NodeDef node : graph.nodes().subList(1, graph.nodes().size())) {
            String name = node.getName() + ":0";
            Value value =
                    compile(
                            node,
                            node.getInputList().stream()
                                    .map(input -> Objects.requireNonNull(values.get(input)))
                                    .toList());
            if (value instanceof Varying(int[] shape, int slot, boolean exclusive)) {
                require(shape.length > 1 && shape[0] % batch == 0, node);
                value = new Varying(shape, slot, exclusive && readers.getOrDefault(name, 1L) == 1);
            }
            values.put(name, value);
        }
        if (!(values.get(graph.logits()) instanceof Varying logits) || logits.slot() == 0) {
            throw new BadInputException(
                    "This model is not a generator: it has no layer between its input and its"
                            + " output.");
        }
        return new Compiled(program.finish(), logits.slot(), Shapes.sample(logits.shape()));
    }

    private Value compile(NodeDef node, List<Value> in) {
        if (node.getOp().equals("Shape")) {
            return ConstantFolder.vector(in.getFirst().shape());
        }
        if (Set.of("Reshape", "ExpandDims", "Squeeze").contains(node.getOp())) {
            int[] shape = reshape(node, in);
            return switch (in.getFirst()) {
                case Constant constant -> new Constant(shape, constant.values());
                case Varying varying -> new Varying(shape, varying.slot(), varying.exclusive());
            };
        }
        if (in.stream().allMatch(Constant.class::isInstance)) {
            return ConstantFolder.fold(node, in.stream().map(Constant.class::cast).toList());
        }
        Varying x =
                in.stream()
                        .filter(Varying.class::isInstance)
                        .map(Varying.class::cast)
                        .findFirst()
                        .orElseThrow();
        require(new Attributes(node).channelsLast(), node);
        return switch (node.getOp()) {
            case "MatMul" -> dense(node, x, constant(in.get(1), node));
            case "Conv2D" -> convolution(node, x, constant(in.get(1), node), x.shape(), false);
            case "Conv2DBackpropInput" ->
                    convolution(
                            node,
                            x,
                            constant(in.get(1), node),
                            constant(in.get(0), node).integers(),
                            true);
            case "BiasAdd", "Add", "AddV2", "Sub", "Mul", "RealDiv" -> arithmetic(node, x, in);
            case "PadV2" -> {
                require(constant(in.get(2), node).values()[0] == 0, node);
                yield resample(node, x, constant(in.get(1), node).integers());
            }
            case "Tile", "Pad", "ResizeBilinear", "ResizeNearestNeighbor" ->
                    resample(node, x, constant(in.get(1), node).integers());
            default ->
                    program.add(new Layer.Activate(activation(node)), x, Program.NONE, x.shape());
        };
    }

    private static Activation activation(NodeDef node) {
        return switch (node.getOp()) {
            case "Relu" -> new Activation.Rectifier(0, Float.POSITIVE_INFINITY);
            case "Relu6" -> new Activation.Rectifier(0, 6);
            case "LeakyRelu" ->
                    new Activation.Rectifier(
                            new Attributes(node).number("alpha", 0.2f), Float.POSITIVE_INFINITY);
            case "Sigmoid" -> Activation.SIGMOID;
            case "Tanh" -> Activation.TANH;
            case "Elu" -> new Activation.ExponentialLinear(1, 1);
            case "Selu" -> SELU;
            case "Softplus" -> new Activation.Softplus();
            default -> throw Value.unsupported(node);
        };
    }

    private static int[] reshape(NodeDef node, List<Value> in) {
        int[] shape = in.getFirst().shape();
        if (node.getOp().equals("Squeeze")) {
            int[] axes = new Attributes(node).integers("squeeze_dims");
            return IntStream.range(0, shape.length)
                    .filter(i ->
                            axes.length == 0
                                    ? shape[i] != 1
                                    : Arrays.stream(axes)
                                            .noneMatch(
                                                    axis -> Math.floorMod(axis, shape.length) == i))
                    .map(i -> shape[i])
                    .toArray();
        }
        int[] argument = constant(in.get(1), node).integers();
        if (node.getOp().equals("ExpandDims")) {
            int axis = Math.floorMod(argument[0], shape.length + 1);
            return IntStream.rangeClosed(0, shape.length)
                    .map(i -> i == axis ? 1 : shape[i < axis ? i : i - 1])
                    .toArray();
        }
        int rest = Shapes.size(shape) / Math.max(1, Math.abs(Shapes.size(argument)));
        int[] result = Arrays.stream(argument).map(n -> n < 0 ? rest : n).toArray();
        require(Shapes.size(result) == Shapes.size(shape), node);
        return result;
    }

    private Varying dense(NodeDef node, Varying x, Constant matrix) {
        Attributes attributes = new Attributes(node);
        require(!attributes.flag("transpose_a", false), node);
        boolean transposed = attributes.flag("transpose_b", false);
        int inputs = x.shape()[1];
        int outputs = matrix.values().length / inputs;
        float[] weights = matrix.values();
        Filter filter =
                new Filter(
                        Window.of(x.shape()[0] / batch, 1, 1, true),
                        Window.of(1, 1, 1, true),
                        inputs,
                        outputs,
                        (row, column) ->
                                weights[
                                        transposed
                                                ? column * inputs + row
                                                : row * outputs + column]);
        return program.add(Linear.of(filter, false), x, new int[] {x.shape()[0], outputs});
    }

    private Varying convolution(
            NodeDef node, Varying x, Constant kernel, int[] fine, boolean transposed) {
        Attributes attributes = new Attributes(node);
        int[] size = kernel.shape();
        int[] strides = attributes.integers("strides");
        String padding = attributes.text("padding");
        require(
                !padding.equals("EXPLICIT")
                        && fine.length == 4
                        && fine[0] == batch
                        && fine[3] == size[2]
                        && Arrays.stream(attributes.integers("dilations")).allMatch(d -> d == 1),
                node);
        Window rows = Window.of(fine[1], size[0], strides[1], padding.equals("SAME"));
        Window columns = Window.of(fine[2], size[1], strides[2], padding.equals("SAME"));
        float[] weights = kernel.values();
        Filter filter =
                new Filter(
                        rows,
                        columns,
                        size[2],
                        size[3],
                        (row, column) -> weights[row * size[3] + column]);
        int[] coarse = {batch, rows.coarse(), columns.coarse(), size[3]};
        return program.add(Linear.of(filter, transposed), x, transposed ? fine : coarse);
    }

    private Varying arithmetic(NodeDef node, Varying x, List<Value> in) {
        String op = node.getOp();
        boolean constantFirst = in.get(0) instanceof Constant;
        Value other = in.get(constantFirst ? 0 : 1);
        if (other instanceof Varying second) {
            require(Arrays.equals(x.shape(), second.shape()) && !op.equals("RealDiv"), node);
            Layer layer =
                    op.equals("Mul")
                            ? new Layer.Product()
                            : new Layer.Sum(op.equals("Sub") ? -1 : 1);
            return program.add(layer, x, second.slot(), x.shape());
        }
        Constant c = constant(other, node);
        require(
                ConstantFolder.repeatsOver(c.shape(), Shapes.withBatch(1, x.shape()))
                        && !(constantFirst && op.equals("RealDiv")),
                node);
        return switch (op) {
            case "Mul" -> program.addAffine(x, c.values(), new float[] {0});
            case "RealDiv" ->
                    program.addAffine(
                            x, ConstantFolder.map(c, a -> 1 / a).values(), new float[] {0});
            case "Sub" ->
                    program.addAffine(
                            x,
                            new float[] {constantFirst ? -1 : 1},
                            ConstantFolder.map(c, a -> constantFirst ? a : -a).values());
            default -> program.addAffine(x, new float[] {1}, c.values());
        };
    }

    private Varying resample(NodeDef node, Varying x, int[] argument) {
        Attributes attributes = new Attributes(node);
        require(!attributes.flag("align_corners", false) && x.shape()[0] == batch, node);
        List<Resampling.Axis> axes = new ArrayList<>();
        for (int i = 0; i < x.shape().length; i++) {
            int length = x.shape()[i];
            axes.add(
                    switch (node.getOp()) {
                        case "Tile" -> Resampling.Axis.tiled(length, argument[i]);
                        case "Pad", "PadV2" ->
                                Resampling.Axis.padded(
                                        length, argument[2 * i], argument[2 * i + 1]);
                        default ->
                                i == 1 || i == 2
                                        ? Resampling.Axis.resized(
                                                length,
                                                argument[i - 1],
                                                node.getOp().equals("ResizeBilinear"),
                                                attributes.flag("half_pixel_centers", false))
                                        : Resampling.Axis.tiled(length, 1);
                    });
        }
        int[] shape = axes.stream().mapToInt(Resampling.Axis::outputs).toArray();
        require(shape[0] == batch, node);
        return program.add(Resampling.of(axes.subList(1, axes.size())), x, Program.NONE, shape);
    }
}
