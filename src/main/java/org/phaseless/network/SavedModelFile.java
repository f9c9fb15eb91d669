package org.phaseless.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.phaseless.BadInputException;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.SavedModel;
import org.tensorflow.proto.SignatureDef;
import org.tensorflow.proto.TensorInfo;

/** Finds the graph and the signature to serve in a SavedModel's folder. Nothing in it is run. */
record SavedModelFile(Path folder, MetaGraphDef graph, TensorInfo input, TensorInfo output) {
    static SavedModelFile read(Path folder) {
        Path file = folder.resolve("saved_model.pb");
        if (!Files.isRegularFile(file)) {
            throw notAGenerator(
                    folder,
                    "it is not a SavedModel folder, which holds saved_model.pb (Keras writes one"
                            + " with model.export)");
        }
        SavedModel model;
        try {
            model = SavedModel.parseFrom(Files.readAllBytes(file));
        } catch (IOException e) {
            throw notAGenerator(folder, "its saved_model.pb is damaged or cannot be read");
        }
        MetaGraphDef graph =
                model.getMetaGraphsList().stream()
                        .filter(meta -> meta.getMetaInfoDef().getTagsList().contains("serve"))
                        .findFirst()
                        .orElseThrow(() ->
                                notAGenerator(folder, "it has no graph with the tag 'serve'"));
        Map<String, SignatureDef> signatures = new TreeMap<>(graph.getSignatureDefMap());
        signatures.keySet().removeIf(name -> name.startsWith("__"));
        SignatureDef signature =
                signatures.size() == 1
                        ? signatures.values().iterator().next()
                        : signatures.get("serving_default");
        if (signature == null) {
            throw notAGenerator(folder, "it has no signature 'serving_default'");
        }
        if (signature.getInputsCount() != 1 || signature.getOutputsCount() != 1) {
            throw notAGenerator(
                    folder,
                    "it has the inputs "
                            + new TreeSet<>(signature.getInputsMap().keySet())
                            + " and the outputs "
                            + new TreeSet<>(signature.getOutputsMap().keySet())
                            + ", where a generator has one latent vector and one image");
        }
        return new SavedModelFile(
                folder,
                graph,
                signature.getInputsMap().values().iterator().next(),
                signature.getOutputsMap().values().iterator().next());
    }

    BadInputException refuse(String reason) {
        return notAGenerator(folder, reason);
    }

    private static BadInputException notAGenerator(Path folder, String reason) {
        return new BadInputException("'%s' is not a usable generator: %s.", folder, reason);
    }
}
