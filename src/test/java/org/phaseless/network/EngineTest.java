package org.phaseless.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.phaseless.network.SmallGenerators.convolve;
import static org.phaseless.network.SmallGenerators.weights;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.tensorflow.op.image.ResizeBilinear;
import org.tensorflow.op.image.ResizeNearestNeighbor;
import org.tensorflow.types.TFloat32;

class EngineTest {
    private static final int ROWS = 3;

    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tf1",
                "tf114",
                "module-fusedbn",
                "upsample",
                "upsample-bilinear",
                "dcgan-small"
            })
    void bothEnginesMatchPython(String name) throws IOException {
        Path model = shared("savedmodels/random-" + name);
        FlatGraph graph = FlatGraph.read(model, null);
        FloatBuffer reference =
                ByteBuffer.wrap(Files.readAllBytes(model.resolve("ref.bin")))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asFloatBuffer();
        int pixels = reference.capacity() / (2 * ROWS) - graph.latentSize();
        float[][][] parts = {
            new float[ROWS][graph.latentSize()],
            new float[ROWS][pixels],
            new float[ROWS][pixels],
            new float[ROWS][graph.latentSize()]
        };
        Arrays.stream(parts).flatMap(Arrays::stream).forEach(reference::get);
        for (EngineChoice choice : List.of(EngineChoice.JAVA, EngineChoice.TENSORFLOW)) {
            assertClose(evaluate(graph, choice, parts[0], parts[1]), List.of(parts[2], parts[3]));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"faces-dcgan-tf2.11", "digits-vae-keras"})
    void theEnginesAgreeOnRealGenerators(String name) {
        assertEnginesAgree(FlatGraph.read(shared("savedmodels/" + name), null));
    }

    @Test
    void theEnginesAgreeOnTheShippedPrior() {
        assertEnginesAgree(FlatGraph.read(Path.of("models/digits"), null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "relu6",
                "elu",
                "selu",
                "softplus",
                "swish",
                "residual",
                "strided",
                "valid",
                "narrow",
                "wide",
                "transposed",
                "nearest",
                "bilinear",
                "pad",
                "affine"
            })
    void theEnginesAgreeOnEachLayer(String layer) throws IOException {
        SmallGenerators.save(
                folder,
                -1,
                (tf, x) ->
                        switch (layer) {
                            case "relu6" -> tf.nn.relu6(tf.math.mul(x, tf.constant(3f)));
                            case "elu" -> tf.nn.elu(x);
                            case "selu" -> tf.nn.selu(x);
                            case "softplus" -> tf.math.softplus(x);
                            case "swish" -> tf.math.mul(x, tf.math.sigmoid(x));
                            case "residual" ->
                                    tf.math.sub(x, convolve(tf, tf.nn.relu(x), 3, 4, 1, "SAME"));
                            case "strided" -> convolve(tf, x, 4, 5, 2, "SAME");
                            case "valid" -> convolve(tf, x, 2, 70, 1, "VALID");
                            case "wide" ->
                                    convolve(
                                            tf,
                                            convolve(tf, x, 1, 96, 1, "SAME"),
                                            3,
                                            96,
                                            1,
                                            "SAME");
                            case "narrow" ->
                                    convolve(
                                            tf, convolve(tf, x, 1, 40, 1, "SAME"), 4, 1, 1, "SAME");
                            case "transposed" ->
                                    tf.nn.conv2dBackpropInput(
                                            tf.concat(
                                                    List.of(
                                                            tf.stridedSlice(
                                                                    tf.shape(x),
                                                                    tf.array(0),
                                                                    tf.array(1),
                                                                    tf.array(1)),
                                                            tf.array(11, 13, 2)),
                                                    tf.constant(0)),
                                            weights(tf, 3, 3, 2, 4),
                                            x,
                                            List.of(1L, 2L, 2L, 1L),
                                            "VALID");
                            case "nearest" ->
                                    tf.image.resizeNearestNeighbor(
                                            x,
                                            tf.array(10, 15),
                                            ResizeNearestNeighbor.halfPixelCenters(true));
                            case "bilinear" ->
                                    tf.image.resizeBilinear(
                                            x,
                                            tf.array(8, 12),
                                            ResizeBilinear.halfPixelCenters(false));
                            case "pad" ->
                                    tf.pad(
                                            x,
                                            tf.constant(
                                                    new int[][] {{0, 0}, {1, 2}, {0, 1}, {0, 0}}),
                                            tf.constant(0f));
                            default ->
                                    tf.math.sub(
                                            weights(tf, 6, 4),
                                            tf.math.realDiv(tf.math.tanh(x), tf.constant(3f)));
                        });
        assertEnginesAgree(FlatGraph.read(folder, null));
    }

    @Test
    void aFixedBatchSizeServesAnyBatch() throws IOException {
        SmallGenerators.save(folder, 2, (tf, x) -> tf.math.tanh(x));
        assertEnginesAgree(FlatGraph.read(folder, null));
    }

    @Test
    void whatJavaLacksGoesToTensorFlowWhichNamesItsDevice() throws IOException {
        SmallGenerators.save(folder, -1, (tf, x) -> tf.math.sin(x));
        FlatGraph graph = FlatGraph.read(folder, null);
        EngineChoice.Chosen chosen = EngineChoice.AUTO.open(graph, 1);
        try (Engine engine = chosen.engine()) {
            assertThat(engine.name()).isEqualTo("tensorflow");
            assertThat(chosen.reason())
                    .contains("Sin")
                    .contains(engine.device().equals("gpu") ? "on the GPU" : "no ");
        }
        assertThatThrownBy(() -> EngineChoice.JAVA.open(graph, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Sin");
    }

    @Test
    void aRandomOperationIsRefused() throws IOException {
        SmallGenerators.save(
                folder,
                -1,
                (tf, x) ->
                        tf.math.add(
                                x, tf.random.randomStandardNormal(tf.shape(x), TFloat32.class)));
        assertThatThrownBy(() -> FlatGraph.read(folder, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("RandomStandardNormal");
    }

    @Test
    void aClassifierIsCalledOne() {
        Path classifier = shared("savedmodels/classifier-tf1.12");
        assertThatThrownBy(() -> FlatGraph.read(classifier, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("classifier or an encoder");
    }

    @Test
    void damagedWeightsAreRefused() throws IOException {
        Files.createDirectory(folder.resolve("variables"));
        String data = "variables/variables.data-00000-of-00001";
        for (String file : List.of("saved_model.pb", "variables/variables.index", data)) {
            Files.copy(Path.of("models/digits", file), folder.resolve(file));
        }
        byte[] bytes = Files.readAllBytes(folder.resolve(data));
        bytes[bytes.length / 2] ^= 1;
        Files.write(folder.resolve(data), bytes);
        assertThatThrownBy(() -> FlatGraph.read(folder, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("checksum");
    }

    /** A file of the shared data set. The test is skipped where that is not beside the checkout. */
    private static Path shared(String name) {
        Path path = Path.of("../shared/data", name);
        assumeTrue(Files.exists(path), "Skipped, as " + path + " is absent.");
        return path;
    }

    private static void assertEnginesAgree(FlatGraph graph) {
        int pixels = NdArray.size(EngineChoice.JAVA.open(graph, 1).engine().logitShape());
        float[][] z =
                IntStream.range(0, ROWS)
                        .mapToObj(row -> Fixtures.gaussian(graph.latentSize(), row))
                        .toArray(float[][]::new);
        float[][] v =
                IntStream.range(0, ROWS)
                        .mapToObj(row -> Fixtures.gaussian(pixels, ROWS + row))
                        .toArray(float[][]::new);
        assertClose(
                evaluate(graph, EngineChoice.JAVA, z, v),
                evaluate(graph, EngineChoice.TENSORFLOW, z, v));
    }

    /** G(z), and the gradient of G(z) . v. */
    private static List<float[][]> evaluate(
            FlatGraph graph, EngineChoice choice, float[][] z, float[][] v) {
        try (Engine engine = choice.open(graph, 2).engine()) {
            Engine.Pass pass = engine.newPass(ROWS);
            float[][] logits = pass.forward(z);
            float[][] images = new float[ROWS][v[0].length];
            float[][] seeds = new float[ROWS][v[0].length];
            for (int row = 0; row < ROWS; row++) {
                graph.ending().apply(logits[row], images[row]);
                graph.ending().pullBack(logits[row], images[row], v[row], seeds[row]);
            }
            return List.of(images, pass.backward(seeds));
        }
    }

    private static void assertClose(List<float[][]> actual, List<float[][]> expected) {
        for (int i = 0; i < 2 * ROWS; i++) {
            assertThat(
                            Fixtures.relativeError(
                                    actual.get(i / ROWS)[i % ROWS],
                                    expected.get(i / ROWS)[i % ROWS]))
                    .isLessThan(1e-4);
        }
    }
}
