package org.phaseless.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.prior.Generator;
import org.phaseless.prior.LearntPrior;
import org.phaseless.prior.UnitImages;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/** Generators of the kinds that other people bring, from their folders to a result. */
class ForeignGeneratorTest {
    @TempDir Path folder;

    private static Operand<TFloat32> squashed(Ops tf, Operand<TFloat32> x, float gain) {
        return tf.math.sigmoid(tf.math.mul(x, tf.constant(gain)));
    }

    private NdArray sample(Integer label) {
        try (Generator generator =
                (Generator) LearntPrior.open(folder.toString(), label, EngineChoice.AUTO, 1)) {
            return NdArray.of(
                    new UnitImages(generator, 1)
                            .of(generator.drawLatents(1, new SplittableRandom(9)))[0],
                    generator.shape());
        }
    }

    private double error(
            NdArray truth, String instrument, String options, Map<String, NdArray> arrays) {
        return Fixtures.errors(
                Fixtures.run(
                                "reconstruct",
                                "prior=" + folder + " instrument=" + instrument + options,
                                arrays)
                        .images()
                        .get("result"),
                truth,
                1)[0];
    }

    @Test
    void aLabelChoosesTheClass() throws IOException {
        SmallGenerators.save(
                folder,
                List.of(Shape.of(-1, 4), Shape.of(-1, 3)),
                (tf, inputs) ->
                        squashed(
                                tf,
                                tf.linalg.matMul(
                                        tf.concat(inputs, tf.constant(1)),
                                        SmallGenerators.weights(tf, 7, 144)),
                                0.7f));
        NdArray truth = sample(2);
        Map<String, NdArray> arrays = Fixtures.simulate(truth, "instrument=matrix rows=60");
        assertThat(error(truth, "matrix", " label=2", arrays)).isLessThan(0.02);
        assertThat(error(truth, "matrix", " label=0", arrays)).isGreaterThan(0.1);
        assertThatThrownBy(() -> sample(null)).hasMessageContaining("give the option 'label'");
        assertThatThrownBy(() -> sample(3)).hasMessageContaining("3 classes");
    }

    @Test
    void aColourGeneratorWithAnImageAsItsLatentServes() throws IOException {
        SmallGenerators.save(
                folder,
                List.of(Shape.of(-1, 1, 1, 6)),
                (tf, inputs) ->
                        squashed(
                                tf,
                                tf.reshape(
                                        SmallGenerators.convolve(
                                                tf, inputs.getFirst(), 1, 8 * 10 * 3, 1, "SAME"),
                                        tf.array(-1, 8, 10, 3)),
                                0.4f));
        NdArray truth = sample(null);
        assertThat(truth.shape()).containsExactly(8, 10, 3);
        Map<String, NdArray> arrays =
                Fixtures.simulate(NdArray.of(truth.real(), 240), "instrument=matrix rows=80");
        assertThat(error(truth, "matrix", "", arrays)).isLessThan(0.02);
    }

    @Test
    void aConvolutionalGeneratorServesAFieldOfAnySize() throws IOException {
        SmallGenerators.save(
                folder,
                List.of(Shape.of(-1, -1, -1, 1)),
                (tf, inputs) ->
                        squashed(
                                tf,
                                tf.nn.depthToSpace(
                                        SmallGenerators.convolve(
                                                tf, inputs.getFirst(), 1, 16, 1, "SAME"),
                                        4L),
                                1));
        NdArray truth;
        try (LearntPrior prior = LearntPrior.open(folder.toString(), null, EngineChoice.AUTO, 1)) {
            truth = prior.samples(new SplittableRandom(1)).cropped(2, 2, 24, 36);
        }
        Map<String, NdArray> arrays =
                Fixtures.simulate(truth, "instrument=coded patterns=2 photons=300");
        assertThat(error(truth, "coded", " response=intensity", arrays))
                .isLessThan(
                        0.7
                                * error(
                                        truth,
                                        "coded",
                                        " response=intensity object=real prior=tv",
                                        arrays));
    }

    @Test
    void aGraphThatTouchesFilesIsRefused() throws IOException {
        SmallGenerators.save(
                folder,
                -1,
                (tf, x) ->
                        tf.math.add(
                                x,
                                tf.immutableConst(
                                        TFloat32.class,
                                        Shape.of(1),
                                        folder.resolve("secret").toString())));
        assertThatThrownBy(() -> FlatGraph.read(folder, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ImmutableConst");
    }
}
