package org.phaseless.fiji;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.phaseless.BadInputException;
import org.phaseless.api.Reconstruct;
import org.phaseless.api.Runner;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;
import org.phaseless.protocol.Message;
import org.phaseless.protocol.StoredSchema;

class MacroOptionsTest {
    private static final List<Field> FIELDS = Schema.of(Reconstruct.class);

    @Test
    void keysAreWholeAndBracketsHoldAnything() {
        assertThat(
                        MacroOptions.parse(
                                FIELDS,
                                " pixel_size=1.30um input=[cell [1] copy.tif] overwrite"
                                        + " matrix=[C:\\a b\\m.npy] mask=[] "))
                .isEqualTo(
                        Map.of(
                                "pixel-size",
                                "1.30um",
                                "input",
                                "cell [1] copy.tif",
                                "overwrite",
                                "true",
                                "matrix",
                                "C:\\a b\\m.npy"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "input=[a b] prioor=digits|did you mean",
                "input=[a b|does not close",
                "seed|needs a value",
                "seed=1 seed=2|twice",
                "overwrite = true|key=value",
                "input=a b.tif|no option"
            })
    void slipsAreNamed(String text, String message) {
        assertThatThrownBy(() -> MacroOptions.parse(FIELDS, text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Property(tries = 300, seed = "3")
    void aBracketedTitleComesBack(
            @ForAll
                    @StringLength(min = 1, max = 20)
                    @Chars({'a', 'é', ' ', '[', ']', '.', '"', '\\', '$'})
                    String title) {
        assertThat(MacroOptions.parse(FIELDS, "input=[x" + title + "] seed=1"))
                .isEqualTo(Map.of("input", "x" + title, "seed", "1"));
    }

    @Property(tries = 100, seed = "4")
    void aMessageComesBack(
            @ForAll
                    Map<@Chars({'a', '.', 'ü'}) String, @Chars({'\n', '\0', '=', '語'}) String>
                            values)
            throws IOException {
        Message message = new Message(Message.Type.RUN, values);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        message.write(bytes);
        assertThat(Message.read(new ByteArrayInputStream(bytes.toByteArray()))).isEqualTo(message);
    }

    @Test
    void thePluginCarriesEveryCommandsSchema() {
        Runner.commands()
                .forEach((key, type) ->
                        assertThat(StoredSchema.read(key)).isEqualTo(Schema.of(type)));
    }
}
