package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.image.Axis;
import org.phaseless.math.Vectors;

/**
 * An instrument for grey images that measures each colour of an object by itself, one after the
 * other.
 */
public record Colours(Instrument grey, int count) implements Instrument {
    @Override
    public List<Axis> objectAxes() {
        return Stream.concat(
                        grey.objectAxes().stream(),
                        Stream.of(new Axis(count == 3 ? Axis.COLOUR : "", count)))
                .toList();
    }

    @Override
    public List<Axis> measurementAxes() {
        List<Axis> own = grey.measurementAxes();
        return Stream.concat(
                        Stream.of(new Axis("", count)),
                        own.stream()
                                .skip(
                                        own.getFirst().size() == 1
                                                        && grey instanceof OpticalInstrument
                                                ? 1
                                                : 0))
                .toList();
    }

    @Override
    public boolean hasComplexObject() {
        return grey.hasComplexObject();
    }

    @Override
    public boolean hasComplexField() {
        return grey.hasComplexField();
    }

    @Override
    public int blockSize() {
        return grey.blockSize();
    }

    @Override
    public Blocks newBlocks() {
        Blocks inner = grey.newBlocks();
        int each = grey.measurements() / blockSize();
        float[] one = new float[grey.objectLength()];
        return new Blocks() {
            @Override
            public void forward(int block, float[] x, float[] re, float[] im) {
                for (int i = 0; i < one.length; i++) {
                    one[i] = x[i * count + block / each];
                }
                inner.forward(block % each, one, re, im);
            }

            @Override
            public void adjoint(int block, float[] re, float[] im, float[] sum) {
                Arrays.fill(one, 0);
                inner.adjoint(block % each, re, im, one);
                for (int i = 0; i < one.length; i++) {
                    sum[i * count + block / each] += one[i];
                }
            }
        };
    }

    @Override
    public float[] exposure(float[] weights) {
        List<float[]> each =
                IntStream.range(0, count)
                        .mapToObj(colour ->
                                grey.exposure(
                                        Arrays.copyOfRange(
                                                weights,
                                                colour * grey.measurements(),
                                                (colour + 1) * grey.measurements())))
                        .toList();
        return Vectors.of(pixels(), i -> each.get(i % count)[i / count]);
    }
}
