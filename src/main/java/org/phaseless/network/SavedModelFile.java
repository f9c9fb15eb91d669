package org.phaseless.network;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.SavedModel;
import org.tensorflow.proto.SignatureDef;
import org.tensorflow.proto.TensorInfo;

/**
 * Finds the graph and the signature to serve in a SavedModel's folder. Nothing in it is run.
 *
 * @param label the second input of a conditional generator
 */
record SavedModelFile(
        Path folder,
        MetaGraphDef graph,
        TensorInfo input,
        @Nullable TensorInfo label,
        TensorInfo output) {
    /**
     * Operations that touch files, the network or Python. A model's own saver, which is never run,
     * needs none of them.
     */
    private static final Pattern OUTSIDE =
            Pattern.compile(
                    "(Read|Write)File|MatchingFiles.*|.*Reader.*|.*Dataset(V\\d)?|.*PyFunc.*|.*Rpc.*|_?(Host)?(Send|Recv)|Collective.*|Print(V2)?|.*Summary(File|Db)?Writer|Write.*Summary|.*FromTextFile.*|ImmutableConst|Debug.*|LoadAndRemapMatrix|GenerateVocabRemapping|RemoteCall|IO>.*");

    private static final Pattern LABEL = Pattern.compile("(?i).*(label|class|cond|categ).*|[yc]");

    static SavedModelFile read(Path folder) {
        Path file = folder.resolve("saved_model.pb");
        if (!Files.isRegularFile(file)) {
            throw notAGenerator(
                    folder,
                    "it is not a SavedModel folder, which holds saved_model.pb (Keras writes one"
                            + " with model.export)");
        }
        SavedModel model;
        try (InputStream in = Files.newInputStream(file)) {
            model = SavedModel.parseFrom(in);
        } catch (IOException e) {
            throw notAGenerator(folder, "its saved_model.pb is damaged or cannot be read");
        }
        MetaGraphDef graph =
                model.getMetaGraphsList().stream()
                        .filter(meta -> meta.getMetaInfoDef().getTagsList().contains("serve"))
                        .findFirst()
                        .orElseThrow(() ->
                                notAGenerator(folder, "it has no graph with the tag 'serve'"));
        Stream.concat(
                        graph.getGraphDef().getNodeList().stream(),
                        graph.getGraphDef().getLibrary().getFunctionList().stream()
                                .flatMap(function ->
                                        function.getNodeDefList().stream()
                                                .filter(node -> isNotSaver(function, node))))
                .filter(node ->
                        OUTSIDE.matcher(node.getOp()).matches()
                                || (node.getOp().matches("Save(V2|Slices)?")
                                        && !graph.getGraphDef().getNodeList().contains(node)))
                .findFirst()
                .ifPresent(node -> {
                    throw notAGenerator(
                            folder,
                            "its operation "
                                    + node.getOp()
                                    + " could touch files or the network, so none of it is run;"
                                    + " export it without that");
                });
        return served(folder, graph);
    }

    private static SavedModelFile served(Path folder, MetaGraphDef graph) {
        Map<String, SignatureDef> signatures = new TreeMap<>(graph.getSignatureDefMap());
        signatures.keySet().removeIf(name -> name.startsWith("__"));
        SignatureDef signature =
                signatures.size() == 1
                        ? signatures.values().iterator().next()
                        : signatures.get("serving_default");
        if (signature == null) {
            throw notAGenerator(folder, "it has no signature 'serving_default'");
        }
        if (signature.getInputsCount() < 1
                || signature.getInputsCount() > 2
                || signature.getOutputsCount() != 1) {
            throw notAGenerator(
                    folder,
                    "it has the inputs "
                            + new TreeSet<>(signature.getInputsMap().keySet())
                            + " and the outputs "
                            + new TreeSet<>(signature.getOutputsMap().keySet())
                            + ", where a generator has a latent vector, perhaps a label, and one"
                            + " image");
        }
        // The label is the input of integers, or the one that is named so, or else the shorter.
        List<TensorInfo> inputs =
                signature.getInputsMap().entrySet().stream()
                        .sorted(
                                Comparator.<Map.Entry<String, TensorInfo>, Boolean>comparing(
                                                input ->
                                                        input.getValue().getDtype()
                                                                != DataType.DT_FLOAT)
                                        .thenComparing(
                                                input -> LABEL.matcher(input.getKey()).matches())
                                        .thenComparingInt(input ->
                                                -Shapes.sampleSize(
                                                        Shapes.of(
                                                                input.getValue()
                                                                        .getTensorShape()))))
                        .map(Map.Entry::getValue)
                        .toList();
        return new SavedModelFile(
                folder,
                graph,
                inputs.getFirst(),
                inputs.size() == 2 ? inputs.getLast() : null,
                signature.getOutputsMap().values().iterator().next());
    }

    private static boolean isNotSaver(FunctionDef function, NodeDef node) {
        return !(node.getOp().equals("SaveV2")
                && function.getSignature().getName().contains("traced_save"));
    }

    BadInputException refuse(String reason) {
        return notAGenerator(folder, reason);
    }

    private static BadInputException notAGenerator(Path folder, String reason) {
        return new BadInputException(
                "'%s' is not a usable generator: %s.",
                folder.toString().equals("/") ? folder.getFileSystem() : folder, reason);
    }
}
