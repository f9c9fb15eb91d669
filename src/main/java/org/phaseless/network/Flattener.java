package org.phaseless.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.phaseless.network.GraphWalker.Source;
import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.TensorProto;

/**
 * Copies what a SavedModel's output depends on into one graph, with calls inlined and variables
 * made constants: TensorFlow's gradients pass neither. Savers and initialisers stay behind.
 */
final class Flattener {
    private static final Set<String> SHAPE_ONLY = Set.of("Reshape", "Squeeze", "ExpandDims");
    private static final Set<String> CLASSIFYING = Set.of("Softmax", "LogSoftmax", "ArgMax");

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

    static FlatGraph flatten(SavedModelFile file) {
        try {
            return new Flattener(file).flatten();
        } catch (IOException e) {
            throw file.refuse("its weights are missing or damaged (" + e.getMessage() + ")");
        } catch (IllegalArgumentException | IndexOutOfBoundsException | StackOverflowError e) {
            throw file.refuse("its graph is damaged or has a loop");
        }
    }

    private FlatGraph flatten() throws IOException {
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
        if (inputs <= 0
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
        if (walker.isStateful(source.node())) {
            throw file.refuse(
                    "its output depends on the operation "
                            + op
                            + ", and not on the latent vector alone; export it for inference");
        }
        List<String> inputs = new ArrayList<>();
        for (Source input : source.inputs()) {
            inputs.add(copy(input));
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
        String epsilon =
                constant(
                        name + "/epsilon",
                        TensorProto.newBuilder()
                                .setDtype(DataType.DT_FLOAT)
                                .addFloatVal(attributes.number("epsilon", 1e-4f))
                                .build());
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
}
