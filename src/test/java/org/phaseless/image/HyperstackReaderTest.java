package org.phaseless.image;

import static org.assertj.core.api.Assertions.assertThat;

import ij.ImagePlus;
import ij.VirtualStack;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.phaseless.math.Vectors;

class HyperstackReaderTest {
    @Test
    void aTimePointOfAVirtualStackReadsOnlyItsOwnPlanes() {
        Set<Integer> read = new TreeSet<>();
        ImagePlus series =
                new ImagePlus(
                        "series",
                        new VirtualStack(4, 4, 12) {
                            @Override
                            public ImageProcessor getProcessor(int plane) {
                                read.add(plane);
                                return new FloatProcessor(4, 4, Vectors.filled(16, plane));
                            }
                        });
        series.setDimensions(1, 3, 4);
        read.clear();
        assertThat(HyperstackReader.read(series, 2).real()).containsOnly(7, 8, 9);
        assertThat(read).containsExactly(7, 8, 9);
    }
}
