package org.phaseless.instrument;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Several modes behind one instrument, whose intensities add up. That is no linear map, so it has
 * no blocks.
 */
public record Modes(Instrument single, int rank) implements Instrument {
    /** The instrument of one mode. */
    public static Instrument one(Instrument any) {
        return any instanceof Modes modes ? modes.single : any;
    }

    /**
     * Modes that follow each other as one object, with all real parts first. They are made
     * orthogonal, the brightest first.
     */
    public static float[] joined(Instrument any, float[] x) {
        if (!(any instanceof Modes(Instrument single, int rank))) {
            return x;
        }
        Grid flat = new Grid(1, single.pixels());
        List<Plane> modes =
                new ArrayList<>(
                        IntStream.range(0, rank)
                                .mapToObj(mode ->
                                        Plane.of(
                                                flat,
                                                Arrays.copyOfRange(
                                                        x,
                                                        mode * single.objectLength(),
                                                        (mode + 1) * single.objectLength())))
                                .toList());
        // Jacobi's rotations, which leave the sum of the intensities as it is.
        for (int turn = 0; turn < 8 * rank * rank; turn++) {
            Plane a = modes.get(turn / rank % rank);
            Plane b = modes.get(turn % rank);
            if (turn / rank % rank < turn % rank) {
                b.rotate(b.angleTo(a));
                double angle =
                        Math.atan2(
                                        2 * Vectors.dot(a.vector(true), b.vector(true)),
                                        a.energy() - b.energy())
                                / 2;
                Plane before = a.copy();
                a.scale(Math.cos(angle)).add(Math.sin(angle), b);
                b.scale(Math.cos(angle)).add(-Math.sin(angle), before);
            }
        }
        modes.sort(Comparator.comparingDouble(mode -> -mode.energy()));
        return NdArray.stack(
                        any.objectAxes(),
                        modes.stream().map(mode -> mode.vector(single.hasComplexObject())).toList())
                .vector(0, any.pixels());
    }

    @Override
    public List<Axis> objectAxes() {
        return Operators.stackOf(rank, single.objectAxes());
    }

    @Override
    public List<Axis> measurementAxes() {
        return single.measurementAxes();
    }

    @Override
    public boolean hasComplexObject() {
        return single.hasComplexObject();
    }

    @Override
    public boolean hasComplexField() {
        return false;
    }

    @Override
    public float[] amplitudes(float[] x) {
        return field(x);
    }

    @Override
    public float[] field(float[] x) {
        float[] sum = new float[measurements()];
        NdArray modes = NdArray.stack(objectAxes(), List.of(x));
        for (int mode = 0; mode < rank; mode++) {
            float[] t = single.amplitudes(modes.vector(mode, single.pixels()));
            Vectors.addProduct(sum, 0, 1, t, 0, t, 0, sum.length);
        }
        return Vectors.of(sum.length, i -> Math.sqrt(sum[i]));
    }

    @Override
    public int blockSize() {
        return single.blockSize();
    }

    @Override
    public Blocks newBlocks() {
        throw new UnsupportedOperationException("Modes have no one field.");
    }

    @Override
    public float[] exposure(float[] weights) {
        return single.exposure(weights);
    }
}
