package org.phaseless.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Vectors;
import org.phaseless.protocol.Message;

/** Seeded properties of the parsers of lengths, settings, tables and the worker's messages. */
class ParsersTest {
    private static final String TYPED = "0123456789.,;:-+eE umn\t\n\"{}[]#";

    private static void readOrRefuse(Runnable reading) {
        try {
            reading.run();
        } catch (BadInputException e) {
            assertThat(e).hasMessageEndingWith(".");
        }
    }

    @Property(tries = 300, seed = "1")
    void lengthsComeBackInAnyUnit(
            @ForAll @IntRange(min = -99_999, max = 99_999) int hundredths,
            @ForAll boolean nano,
            @ForAll boolean spaced) {
        String text =
                BigDecimal.valueOf(hundredths, 2) + (spaced ? " " : "") + (nano ? "nm" : "mm");
        double expected = hundredths / 100.0 * (nano ? 1e-3 : 1e3);
        assertThat((double) Distances.parse("z", "0," + text, (_, _) -> null).micrometres()[1])
                .isCloseTo(expected, within(1e-6 * Math.abs(expected)));
    }

    @Property(tries = 500, seed = "2")
    void anyTextIsALengthOrIsRefused(@ForAll("typed") String text) {
        readOrRefuse(() ->
                assertThat(Length.parse("length", text).micrometres()).isPositive().isFinite());
        readOrRefuse(() ->
                assertThat(
                                Vectors.isFinite(
                                        Distances.parse("z", text, (_, _) -> null).micrometres()))
                        .isTrue());
    }

    @Property(tries = 400, seed = "3")
    void anyTextIsATableAndSettingsOrIsRefused(@ForAll("typed") String text) throws IOException {
        Path file = Files.writeString(Files.createTempFile("typed", ".csv"), text);
        try {
            readOrRefuse(() -> assertThat(ArrayFiles.read(file).real()).isNotEmpty());
            Files.writeString(file, "{\"seed\": " + text + "}");
            assertThatThrownBy(() -> Fixtures.run("complete", "settings=" + file, Map.of()))
                    .isInstanceOf(BadInputException.class);
        } finally {
            Files.delete(file);
        }
    }

    @Provide
    Arbitrary<String> typed() {
        return Arbitraries.strings().withChars(TYPED).ofMaxLength(14);
    }

    @Property(tries = 200, seed = "4")
    void aMessageComesBackOrItsDamageIsNoticed(
            @ForAll("typed") String key,
            @ForAll("typed") String value,
            @ForAll @IntRange(max = 20) int lost)
            throws IOException {
        Message message = new Message(Message.Type.RUN, Map.of(key, value + "\u00b5"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        message.write(bytes);
        assertThat(Message.read(new ByteArrayInputStream(bytes.toByteArray()))).isEqualTo(message);
        assertThatThrownBy(() ->
                        Message.read(
                                new ByteArrayInputStream(
                                        bytes.toByteArray(), 0, bytes.size() - 1 - lost)))
                .isInstanceOf(IOException.class);
    }
}
