package org.phaseless.network;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
    public static FlatGraph read(Path folder, @Nullable Integer label) {
        return Flattener.flatten(SavedModelFile.read(folder), label);
    }

    /** Whether its input is an image of any height and width. */
    public boolean takesAnySize() {
        return isAnySize(inputShape);
    }

    static boolean isAnySize(int[] shape) {
        return shape.length == 4 && shape[1] < 0 && shape[2] < 0 && shape[3] > 0;
    }

    /** Such a graph, for inputs of one size. */
    public FlatGraph sized(int height, int width) {
        return new FlatGraph(
                nodes,
                input,
                logits,
                new int[] {inputShape[0], height, width, inputShape[3]},
                outputShape,
                ending,
                versions);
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
