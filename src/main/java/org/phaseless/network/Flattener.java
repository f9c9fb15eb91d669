package org.phaseless.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.network.GraphWalker.Source;
import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.TensorInfo;
import org.tensorflow.proto.TensorProto;

/**
 * Copies what a SavedModel's output depends on into one graph, with calls inlined and variables
 * made constants: TensorFlow's gradients pass neither. Savers and initialisers stay behind.
 */
final class Flattener {
    private static final Set<String> SHAPE_ONLY = Set.of("Reshape", "Squeeze", "ExpandDims");
    private static final Set<String> CLASSIFYING = Set.of("Softmax", "LogSoftmax", "ArgMax");

    /** A label becomes a constant, which needs a batch of a fixed size. */
    private static final int LABELLED_BATCH = 8;

    private final SavedModelFile file;
    private final GraphWalker walker;
    private final Map<String, String> checkpointKeys;
    private final Map<String, NodeDef> flat = new LinkedHashMap<>();
    private @Nullable Checkpoint checkpoint;

    private Flattener(SavedModelFile file) throws IOException {
        this.file = file;
        walker = new GraphWalker(file.graph());
        checkpointKeys = walker.checkpointKeys();
    }

    static FlatGraph flatten(SavedModelFile file, @Nullable Integer label) {
        try {
            return new Flattener(file).flatten(label);
        } catch (IOException e) {
            throw file.refuse("its weights are missing or damaged (" + e.getMessage() + ")");
        } catch (IllegalArgumentException | IndexOutOfBoundsException | StackOverflowError e) {
            throw file.refuse("its graph is damaged or has a loop");
        }
    }

    private FlatGraph flatten(@Nullable Integer label) throws IOException {
        int[] inputShape = Shapes.of(file.input().getTensorShape());
        int[] outputShape = Shapes.of(file.output().getTensorShape());
        Source last = walker.find(file.output().getName());
        while (SHAPE_ONLY.contains(last.node().getOp())) {
            last = last.inputs().getFirst();
        }
        int inputs = Shapes.sampleSize(inputShape);
        int outputs = Shapes.sampleSize(outputShape);
        if (CLASSIFYING.contains(last.node().getOp()) || (outputs > 0 && outputs < inputs)) {
            throw file.refuse(
                    "it turns "
                            + Shapes.describe(inputShape)
                            + " into "
                            + Shapes.describe(outputShape)
                            + ", so it is a classifier or an encoder; export a decoder, from a"
                            + " latent vector to an image");
        }
        if ((inputs <= 0 && !FlatGraph.isAnySize(inputShape))
                || file.input().getDtype() != DataType.DT_FLOAT
                || file.output().getDtype() != DataType.DT_FLOAT) {
            throw file.refuse(
                    "it must take a batch of float32 latent vectors of a fixed length, and give"
                            + " float32 images");
        }
        Activation ending =
                switch (last.node().getOp()) {
                    case "Sigmoid" -> Activation.SIGMOID;
                    case "Tanh" -> Activation.TANH;
                    default -> Activation.NONE;
                };
        Source latent = walker.find(file.input().getName());
        flat.put(
                latent.name(),
                node(latent.name(), "Placeholder")
                        .putAttr("dtype", type(DataType.DT_FLOAT))
                        .build());
        if ((file.label() == null) != (label == null)) {
            throw file.refuse(
                    label == null
                            ? "it has a second input, for a label; give the option 'label'"
                            : "it has no input for the option 'label'");
        }
        if (label != null) {
            inputShape[0] = inputShape[0] > 0 ? inputShape[0] : LABELLED_BATCH;
            setLabel(Objects.requireNonNull(file.label()), label, inputShape[0]);
        }
        String logits = copy(ending.equals(Activation.NONE) ? last : last.inputs().getFirst());
        return new FlatGraph(
                List.copyOf(flat.values()),
                latent.name() + ":0",
                logits,
                inputShape,
                outputShape,
                ending,
                file.graph().getGraphDef().getVersions());
    }

    /** A label is one number for each sample, or a one-hot vector. */
    private void setLabel(TensorInfo input, int label, int batch) {
        int[] shape = Shapes.withBatch(batch, Shapes.of(input.getTensorShape()));
        int classes = shape.length == 1 ? 1 : Shapes.sampleSize(shape);
        if (classes < 1 || (classes > 1 && label >= classes)) {
            throw file.refuse(
                    "its label has " + classes + " classes, counted from 0, so not " + label);
        }
        TensorProto.Builder value = TensorProto.newBuilder().setDtype(input.getDtype());
        Arrays.stream(shape)
                .forEach(length -> value.getTensorShapeBuilder().addDimBuilder().setSize(length));
        IntStream.range(0, batch * classes)
                .map(i -> classes == 1 ? label : i % classes == label ? 1 : 0)
                .forEach(n -> {
                    switch (input.getDtype()) {
                        case DT_FLOAT -> value.addFloatVal((float) n);
                        case DT_INT64 -> value.addInt64Val(n);
                        default -> value.addIntVal(n);
                    }
                });
        constant(walker.find(input.getName()).name(), value.build());
    }

    /** Copies a tensor after all that it depends on, and returns its flat name. */
    private String copy(Source source) throws IOException {
        String name = source.name();
        String op = source.node().getOp();
        if (flat.containsKey(name)) {
            return name + ":" + source.index();
        }
        if (op.equals("VarHandleOp") || op.equals("VariableV2")) {
            return constant(name, weights(name));
        }
        if (!PureOperations.include(op)) {
            throw file.refuse(
                    "its output depends on the operation "
                            + op
                            + ", which is not plain arithmetic on the latent vector; export the"
                            + " decoder for inference, without sampling or dropout");
        }
        List<String> inputs = new ArrayList<>();
        for (Source input : source.inputs()) {
            inputs.add(copy(input));
        }
        // GELU uses it, and TensorFlow's C++ library has no gradient for it.
        if (op.equals("Erfc")) {
            return emit(
                    name,
                    "Sub",
                    constant(name + "/one", scalar(1)),
                    emit(name + "/erf", "Erf", inputs.getFirst()));
        }
        if (op.equals("ResourceGather")) {
            return gather(name, source.node(), inputs);
        }
        if (op.startsWith("FusedBatchNorm")) {
            return scaleAndShift(name, new Attributes(source.node()), inputs);
        }
        NodeDef.Builder copy = node(name, op).addAllInput(inputs);
        // Private attributes name nodes and devices that the flat graph lacks.
        source.node()
                .getAttrMap()
                .forEach((key, value) -> {
                    if (!key.startsWith("_")) {
                        copy.putAttr(key, value);
                    }
                });
        flat.put(name, copy.build());
        return name + ":" + source.index();
    }

    /** The look-up of an embedding, whose variable is now a constant. */
    private String gather(String name, NodeDef lookUp, List<String> in) {
        String axis =
                constant(
                        name + "/axis",
                        TensorProto.newBuilder().setDtype(DataType.DT_INT32).addIntVal(0).build());
        flat.put(
                name,
                node(name, "GatherV2")
                        .addAllInput(in)
                        .addInput(axis)
                        .putAttr("Tparams", lookUp.getAttrOrThrow("dtype"))
                        .putAttr("Tindices", lookUp.getAttrOrThrow("Tindices"))
                        .putAttr("Taxis", type(DataType.DT_INT32))
                        .build());
        return name + ":0";
    }

    private TensorProto weights(String variable) throws IOException {
        if (checkpoint == null) {
            checkpoint = new Checkpoint(file.folder().resolve("variables"));
        }
        return checkpoint.tensor(checkpointKeys.getOrDefault(variable, variable));
    }

    /** Batch normalisation as x a + (beta - mean a), with a = gamma / sqrt(variance + epsilon). */
    private String scaleAndShift(String name, Attributes attributes, List<String> in) {
        if (attributes.flag("is_training", true) || !attributes.channelsLast()) {
            throw file.refuse(
                    "its batch normalisation must be exported for inference, with channels last");
        }
        String epsilon = constant(name + "/epsilon", scalar(attributes.number("epsilon", 1e-4f)));
        String inverse =
                emit(
                        name + "/inverse",
                        "Rsqrt",
                        emit(name + "/padded", "AddV2", in.get(4), epsilon));
        String scale = emit(name + "/scale", "Mul", in.get(1), inverse);
        String shift =
                emit(
                        name + "/shift",
                        "Sub",
                        in.get(2),
                        emit(name + "/centre", "Mul", in.get(3), scale));
        return emit(name, "AddV2", emit(name + "/scaled", "Mul", in.get(0), scale), shift);
    }

    private String emit(String name, String op, String... inputs) {
        flat.put(
                name,
                node(name, op)
                        .addAllInput(List.of(inputs))
                        .putAttr("T", type(DataType.DT_FLOAT))
                        .build());
        return name + ":0";
    }

    private String constant(String name, TensorProto value) {
        flat.put(
                name,
                node(name, "Const")
                        .putAttr("dtype", type(value.getDtype()))
                        .putAttr("value", AttrValue.newBuilder().setTensor(value).build())
                        .build());
        return name + ":0";
    }

    private static NodeDef.Builder node(String name, String op) {
        return NodeDef.newBuilder().setName(name).setOp(op);
    }

    private static AttrValue type(DataType type) {
        return AttrValue.newBuilder().setType(type).build();
    }

    private static TensorProto scalar(float value) {
        return TensorProto.newBuilder().setDtype(DataType.DT_FLOAT).addFloatVal(value).build();
    }
}
