package org.phaseless.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

class CompletionTest {

    @ParameterizedTest
    @CsvSource({
        "scaled,true",
        "scaled,false",
        "plain,true",
        "plain,false",
        "regularised,false",
        "projected,true"
    })
    void aMatrixOfLowRankIsCompleted(String variant, boolean symmetric) {
        float[] left = Fixtures.gaussian(3 * 120, 1);
        float[] right = symmetric ? left : Fixtures.gaussian(3 * 90, 2);
        int columns = right.length / 3;
        float[] truth =
                Vectors.of(
                        120 * columns,
                        i -> Vectors.dot(left, i / columns * 3, right, i % columns * 3, 3));
        SplittableRandom random = new SplittableRandom(0);
        Outcome outcome =
                Fixtures.run(
                        "complete",
                        "rank=3 variant=" + variant,
                        Map.of(
                                "input",
                                NdArray.of(
                                        Vectors.of(
                                                truth.length,
                                                i ->
                                                        random.nextDouble() < 0.3
                                                                ? truth[i]
                                                                : Double.NaN),
                                        120,
                                        columns)));
        assertThat(Fixtures.relativeError(outcome.images().get("result").real(), truth))
                .isLessThan(1e-5);
        assertThat(outcome.report().worst().fitted()).containsEntry("symmetric", symmetric);
        assertThat(outcome.report().worst().verdict()).isEqualTo(Verdict.GOOD);
    }

    @Test
    void aPixelThatIsNeverSeenStaysUnknown() {
        Outcome outcome =
                Fixtures.run(
                        "complete",
                        "rank=2",
                        Map.of(
                                "input",
                                NdArray.of(
                                        Vectors.of(
                                                40 * 64,
                                                i ->
                                                        i % 64 == 5 || i % 11 == 0
                                                                ? Double.NaN
                                                                : 100 + i % 64 * Math.sin(i >> 6)),
                                        40,
                                        8,
                                        8)));
        assertThat(outcome.images().get("result").real()[66])
                .isCloseTo((float) (100 + 2 * Math.sin(1)), within(1e-2f));
        assertThat(outcome.report().worst().reason()).contains("40 entries stay NaN");
    }
}
