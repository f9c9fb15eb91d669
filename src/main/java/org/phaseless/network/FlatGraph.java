package org.phaseless.network;

import java.nio.file.Path;
import java.util.List;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.VersionDef;

/**
 * A generator as one graph without calls or variables, up to its logits.
 *
 * @param nodes in an order where each follows its inputs
 * @param inputShape as the signature gives it, with the batch first
 * @param outputShape the same for the image; it may have unknown lengths
 * @param ending the sigmoid or tanh that turns the logits into the image, if there is one
 */
public record FlatGraph(
        List<NodeDef> nodes,
        String input,
        String logits,
        int[] inputShape,
        int[] outputShape,
        Activation ending,
        VersionDef versions) {

    /** Reads a SavedModel's folder, or says why it is not a generator. */
    public static FlatGraph read(Path folder) {
        return Flattener.flatten(SavedModelFile.read(folder));
    }

    public int latentSize() {
        return Shapes.sampleSize(inputShape);
    }

    /** The shape of one image: the signature's if that is complete, else that of the logits. */
    public int[] imageShape(Engine engine) {
        return Shapes.sampleSize(outputShape) > 0
                ? Shapes.sample(outputShape)
                : engine.logitShape();
    }
}
