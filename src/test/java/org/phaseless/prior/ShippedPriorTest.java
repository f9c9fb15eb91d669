package org.phaseless.prior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;

class ShippedPriorTest {
    @Test
    void digitsRepresentsTheSampleDigits() {
        float[][] targets =
                IntStream.range(0, 30)
                        .mapToObj(i -> Fixtures.digits(30).vector(i, 784))
                        .toArray(float[][]::new);
        Arrays.stream(targets).forEach(Vectors::normalise);
        try (Generator generator = Generator.open(Priors.DIGITS, EngineChoice.AUTO, 1)) {
            float[][] fits =
                    new UnitImages(generator, 30)
                            .descend(
                                    new float[30][generator.latentSize()],
                                    300,
                                    0.1,
                                    0,
                                    UnitImages.distanceTo(targets));
            assertThat(
                            IntStream.range(0, 30)
                                    .mapToDouble(i -> Fixtures.relativeError(fits[i], targets[i]))
                                    .average()
                                    .orElseThrow())
                    .isLessThan(0.23);
        }
    }

    @Test
    void aPriorFromALaterReleaseIsRefusedByName(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve(PriorCard.FILE), "{\"formatVersion\": 2}");
        assertThatThrownBy(() -> PriorCard.in(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("formatVersion");
    }
}
