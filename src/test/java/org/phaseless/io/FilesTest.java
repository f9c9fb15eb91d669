package org.phaseless.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.io.FileSaver;
import ij.process.ColorProcessor;
import ij.process.ShortProcessor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.BadInputException;
import org.phaseless.Fixtures;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;

class FilesTest {
    @TempDir Path folder;

    private NdArray roundTrip(NdArray array, String name) {
        Fixtures.write(array, folder.resolve(name));
        return ArrayFiles.read(folder.resolve(name));
    }

    private static byte[] npy(String header, ByteBuffer data) {
        byte[] text = header.getBytes(StandardCharsets.US_ASCII);
        return ByteBuffer.allocate(10 + text.length + data.capacity())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) text.length)
                .put(text)
                .put(data.array())
                .array();
    }

    @ParameterizedTest
    @CsvSource({"a.npy,false", "a.npy,true", "zellen ä.TIF,false", "a.tif,true"})
    void arraysComeBackAsTheyWent(String name, boolean complex) {
        assumeTrue(
                name.startsWith("a") || "UTF-8".equals(System.getProperty("sun.jnu.encoding")),
                "This locale has no accents in file names.");
        NdArray array = Fixtures.gaussian(complex, 1, 2, 3, 130, 101);
        NdArray read = roundTrip(array, name);
        assertThat(read.shape()).isEqualTo(array.shape());
        assertThat(
                        Fixtures.relativeError(
                                read.vector(0, read.real().length),
                                array.vector(0, array.real().length)))
                .isLessThan(1e-5);
    }

    @Test
    void aTiffKeepsItsAxesAndCalibration() {
        List<Axis> axes =
                List.of(
                        new Axis(Axis.TIME, 2, 1.5, "sec"),
                        new Axis(Axis.Z, 3, 4, "mm"),
                        new Axis(Axis.Y, 4, 0.25, "1/mm"),
                        new Axis(Axis.X, 5, 0.125, "1/mm"),
                        new Axis(Axis.COLOUR, 3));
        NdArray array = new NdArray(axes, Fixtures.gaussian(360, 1), null);
        NdArray read = roundTrip(array, "colour.tif");
        assertThat(read.axes()).isEqualTo(axes);
        assertThat(read.real()).isEqualTo(array.real());
    }

    @Test
    void aTiffsPhaseIsUnwrapped() {
        float[] re = new float[40 * 30];
        float[] im = new float[re.length];
        for (int i = 0; i < re.length; i++) {
            double phase = 0.5 * (i % 40) + 0.01 * (i / 40) * (i / 40);
            re[i] = (float) (2 * Math.cos(phase));
            im[i] = (float) (2 * Math.sin(phase));
        }
        Fixtures.write(new NdArray(Axis.ofPicture(30, 40), re, im), folder.resolve("phase.tif"));
        ImageStack channels = IJ.openImage(folder.resolve("phase.tif").toString()).getStack();
        assertThat(channels.getVoxel(7, 9, 0)).isCloseTo(2, within(1e-5));
        assertThat(channels.getVoxel(39, 29, 1) - channels.getVoxel(0, 0, 1))
                .isCloseTo(0.5 * 39 + 8.41, within(1e-3));
    }

    @Test
    void readsBigEndianIntegersInFortranOrder() throws IOException {
        ByteBuffer data = ByteBuffer.allocate(12);
        Stream.of(1, 4, 2, 5, 3, -6).forEach(value -> data.putShort(value.shortValue()));
        Files.write(
                folder.resolve("f.npy"),
                npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n", data));
        NdArray array = ArrayFiles.read(folder.resolve("f.npy"));
        assertThat(array.shape()).containsExactly(2, 3);
        assertThat(array.real()).containsExactly(1, 2, 3, 4, 5, -6);
    }

    @Test
    void readsIntegerTiffsAndPictures() throws IOException {
        new FileSaver(
                        new ImagePlus(
                                "", new ShortProcessor(2, 2, new short[] {0, 1, 300, -1}, null)))
                .saveAsTiff(folder.resolve("u16.tif").toString());
        assertThat(ArrayFiles.read(folder.resolve("u16.tif")).real())
                .containsExactly(0, 1, 300, 65535);
        ImageIO.write(
                new ColorProcessor(1, 2, new int[] {0x010203, 0x0a0b0c}).getBufferedImage(),
                "png",
                folder.resolve("rgb.png").toFile());
        NdArray picture = ArrayFiles.read(folder.resolve("rgb.png"));
        assertThat(picture.shape()).containsExactly(2, 1, 3);
        assertThat(picture.real()).containsExactly(1, 2, 3, 10, 11, 12);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut.npy", "cut.tif"})
    void aTruncatedFileIsRefused(String name) throws IOException {
        Fixtures.write(Fixtures.gaussian(false, 1, 4, 32, 32), folder.resolve(name));
        Files.write(
                folder.resolve(name),
                Arrays.copyOf(Files.readAllBytes(folder.resolve(name)), 10_000));
        assertThatThrownBy(() -> ArrayFiles.read(folder.resolve(name)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(name, "ends early");
    }

    @Test
    void aHeaderThatClaimsTerabytesIsRefused() throws IOException {
        Files.write(
                folder.resolve("big.npy"),
                npy(
                        "{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 4096),"
                                + " }\n",
                        ByteBuffer.allocate(8)));
        assertThatThrownBy(() -> ArrayFiles.read(folder.resolve("big.npy")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("refused");
    }

    @Property(tries = 300, seed = "2")
    void aDamagedHeaderIsReadOrRefusedByName(@ForAll @IntRange(max = 69) int at, @ForAll byte value)
            throws IOException {
        byte[] bytes =
                npy(
                        "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n",
                        ByteBuffer.allocate(24));
        bytes[at] = value;
        Path file = Files.write(Files.createTempFile("damaged", ".npy"), bytes);
        try {
            assertThat(ArrayFiles.read(file).real().length).isBetween(1, 24);
        } catch (BadInputException e) {
            assertThat(e).hasMessageEndingWith(".");
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void aFailedWriteLeavesNoFileAndKeepsTheOldOne() throws IOException {
        Path old = Files.writeString(folder.resolve("old.txt"), "old");
        OutputFiles files = new OutputFiles(true);
        files.add(old, path -> Files.writeString(path, "new"));
        files.add(
                folder.resolve("second.txt"),
                path -> {
                    Files.writeString(path, "half");
                    throw new IOException("No space left on device");
                });
        assertThatThrownBy(files::write).hasMessageContaining("No space left");
        assertThat(folder.toFile().list()).containsExactly("old.txt");
        assertThat(old).hasContent("old");
    }
}
