package org.phaseless.train;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.phaseless.network.TensorFlowSessions;
import org.tensorflow.Graph;
import org.tensorflow.Operand;
import org.tensorflow.Session;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Op;
import org.tensorflow.op.Ops;
import org.tensorflow.op.core.Placeholder;
import org.tensorflow.op.core.VarHandleOp;
import org.tensorflow.op.train.Restore;
import org.tensorflow.proto.CollectionDef;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.SavedModel;
import org.tensorflow.proto.SaverDef;
import org.tensorflow.proto.SignatureDef;
import org.tensorflow.proto.TensorInfo;
import org.tensorflow.proto.VariableDef;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TString;
import org.tensorflow.types.family.TType;

/**
 * Writes a SavedModel with resource variables. TensorFlow Java's own exporter saves only reference
 * variables, through which Python cannot take a gradient.
 */
final class SavedModelWriter {
    /**
     * Builds a network's output from its input. The variables come from a factory, by name and
     * shape.
     */
    @FunctionalInterface
    interface Network {
        Operand<TFloat32> of(
                Ops tf,
                Operand<TFloat32> input,
                BiFunction<String, Shape, Operand<TFloat32>> variables);
    }

    private final Graph graph;
    private final Session session;
    private final Ops tf;
    private final Map<VarHandleOp, Operand<TFloat32>> reads = new LinkedHashMap<>();
    private final CollectionDef.Builder collection = CollectionDef.newBuilder();

    private SavedModelWriter(Graph graph, Session session) {
        this.graph = graph;
        this.session = session;
        tf = Ops.create(graph);
    }

    /** The weights are those of the variables, in the order in which the network asks for them. */
    static void write(
            Path folder, List<float[]> weights, String inputName, Shape shape, Network network)
            throws IOException {
        try (Graph graph = new Graph();
                Session session = TensorFlowSessions.open(graph, 1)) {
            SavedModelWriter writer = new SavedModelWriter(graph, session);
            Iterator<float[]> values = weights.iterator();
            Operand<TFloat32> input =
                    writer.tf
                            .withName(inputName)
                            .placeholder(TFloat32.class, Placeholder.shape(shape));
            writer.write(
                    folder,
                    input,
                    network.of(
                            writer.tf,
                            input,
                            (name, size) -> writer.variable(name, size, values.next())));
        }
    }

    /** Adds a variable with the given values, and returns what reads it. */
    private Operand<TFloat32> variable(String name, Shape shape, float[] values) {
        VarHandleOp handle =
                tf.withName(name).varHandleOp(TFloat32.class, shape, VarHandleOp.sharedName(name));
        Operand<TFloat32> initial = tf.placeholder(TFloat32.class, Placeholder.shape(shape));
        Op assign = tf.assignVariableOp(handle, initial);
        try (Feeds feeds = new Feeds(session)) {
            feeds.add(initial, values, DenseLayer.shapeOf(initial));
            feeds.runner().addTarget(assign).run().close();
        }
        Operand<TFloat32> read = tf.readVariableOp(handle, TFloat32.class);
        reads.put(handle, read);
        collection
                .getBytesListBuilder()
                .addValue(
                        VariableDef.newBuilder()
                                .setVariableName(tensorName(handle))
                                .setInitializerName(assign.op().name())
                                .setSnapshotName(tensorName(read))
                                .setIsResource(true)
                                .build()
                                .toByteString());
        return read;
    }

    private void write(Path folder, Operand<TFloat32> input, Operand<TFloat32> output)
            throws IOException {
        Path variables = Files.createDirectories(folder.resolve("variables")).resolve("variables");
        Operand<TString> file = tf.withName("checkpoint").placeholder(TString.class);
        Operand<TString> keys =
                tf.array(
                        reads.keySet().stream()
                                .map(handle -> handle.op().name())
                                .toArray(String[]::new));
        Operand<TString> wholeTensors = tf.zerosLike(keys);
        Op save = tf.train.save(file, keys, wholeTensors, List.<Operand<?>>copyOf(reads.values()));
        Operand<TString> saved = tf.withControlDependencies(save).withName("save").identity(file);
        Restore stored =
                tf.train.restore(
                        file,
                        keys,
                        wholeTensors,
                        Collections.<Class<? extends TType>>nCopies(reads.size(), TFloat32.class));
        List<Op> assignments = new ArrayList<>();
        reads.keySet()
                .forEach(handle ->
                        assignments.add(
                                tf.assignVariableOp(
                                        handle, stored.tensors().get(assignments.size()))));
        Op restore = tf.withControlDependencies(assignments).withName("restore").noOp();
        try (TString path = TString.scalarOf(variables.toString())) {
            session.runner().feed(file, path).addTarget(saved).run().close();
        }

        MetaGraphDef.Builder meta =
                MetaGraphDef.newBuilder()
                        .setGraphDef(graph.toGraphDef())
                        .setSaverDef(
                                SaverDef.newBuilder()
                                        .setFilenameTensorName(tensorName(file))
                                        .setSaveTensorName(tensorName(saved))
                                        .setRestoreOpName(restore.op().name())
                                        .setVersion(SaverDef.CheckpointFormatVersion.V2))
                        .putCollectionDef("variables", collection.build())
                        .putSignatureDef(
                                "serving_default",
                                SignatureDef.newBuilder()
                                        .setMethodName("tensorflow/serving/predict")
                                        .putInputs(input.op().name(), describe(input))
                                        .putOutputs(output.op().name(), describe(output))
                                        .build());
        meta.getMetaInfoDefBuilder().addTags("serve");
        Files.write(
                folder.resolve("saved_model.pb"),
                SavedModel.newBuilder()
                        .setSavedModelSchemaVersion(1)
                        .addMetaGraphs(meta)
                        .build()
                        .toByteArray());
    }

    private static TensorInfo describe(Operand<TFloat32> tensor) {
        TensorInfo.Builder info =
                TensorInfo.newBuilder().setName(tensorName(tensor)).setDtype(DataType.DT_FLOAT);
        info.getTensorShapeBuilder().setUnknownRank(tensor.shape().isUnknown());
        for (long length : tensor.shape().isUnknown() ? new long[0] : tensor.shape().asArray()) {
            info.getTensorShapeBuilder().addDimBuilder().setSize(length);
        }
        return info.build();
    }

    private static String tensorName(Operand<?> tensor) {
        return tensor.op().name() + ":0";
    }
}
