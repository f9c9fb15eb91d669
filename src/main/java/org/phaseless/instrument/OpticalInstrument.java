package org.phaseless.instrument;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * A microscope at its nominal geometry, as the linear map that every method can use. Its object is
 * periodic.
 */
public final class OpticalInstrument implements Instrument {
    private final Microscope microscope;
    private final List<Axis> objectAxes;
    private final List<Axis> measurementAxes;
    private final boolean complexObject;

    OpticalInstrument(
            Microscope microscope,
            List<Axis> objectAxes,
            List<Axis> measurementAxes,
            boolean complexObject) {
        this.microscope = microscope;
        this.objectAxes = objectAxes;
        this.measurementAxes = measurementAxes;
        this.complexObject = complexObject;
    }

    public Microscope microscope() {
        return microscope;
    }

    /** The size of a recorded frame. */
    public Grid frame() {
        return Grid.of(measurementAxes);
    }

    @Override
    public List<Axis> objectAxes() {
        return objectAxes;
    }

    @Override
    public List<Axis> measurementAxes() {
        return measurementAxes;
    }

    @Override
    public boolean hasComplexObject() {
        return complexObject;
    }

    @Override
    public boolean hasComplexField() {
        return true;
    }

    @Override
    public int blockSize() {
        return measurements();
    }

    private Plane onGrid(Optics optics, float[] x) {
        return new Plane(optics.grid()).paste(Plane.of(optics.view().size(), x), 0, 0);
    }

    @Override
    public float[] field(float[] x) {
        Optics optics = microscope.nominal();
        if (optics.isCoherent()) {
            return Instrument.super.field(x);
        }
        float[] intensities =
                NdArray.stack(measurementAxes, optics.intensities(onGrid(optics, x))).real();
        return Vectors.of(intensities.length, i -> Math.sqrt(Math.max(0, intensities[i])));
    }

    @Override
    public float[] amplitudes(float[] x) {
        return Vectors.moduli(field(x), new float[measurements()]);
    }

    @Override
    public Blocks newBlocks() {
        Optics optics = microscope.nominal();
        if (!optics.isCoherent()) {
            throw new BadInputException(
                    "A lamp's light is not one field, so only the method 'auto' without a generator"
                            + " takes the option 'condenser-na'.");
        }
        int size = optics.frame().size();
        Plane adjoint = new Plane(optics.grid());
        return new Blocks() {
            @Override
            public void forward(int block, float[] x, float[] re, float[] im) {
                optics.exchange(
                        onGrid(optics, x),
                        (field, frame) -> {
                            System.arraycopy(field.re(), 0, re, frame * size, size);
                            System.arraycopy(field.im(), 0, im, frame * size, size);
                        },
                        null);
            }

            @Override
            public void adjoint(int block, float[] re, float[] im, float[] sum) {
                optics.exchange(
                        adjoint.fill(0),
                        (field, frame) -> {
                            System.arraycopy(re, frame * size, field.re(), 0, size);
                            System.arraycopy(im, frame * size, field.im(), 0, size);
                        },
                        adjoint);
                Vectors.add(sum, 1, optics.view().of(adjoint).vector(complexObject));
            }
        };
    }

    /** From random fields, so only to some tens of per cent at any one pixel. */
    @Override
    public float[] exposure(float[] weights) {
        int probes = 4;
        Sweep sweep = new Sweep(this);
        SplittableRandom random = new SplittableRandom(0);
        float[] exposure = new float[pixels()];
        float[] x = new float[objectLength()];
        for (int probe = 0; probe < probes; probe++) {
            sweep.adjoint(
                    Vectors.of(
                            fieldLength(),
                            i ->
                                    (random.nextBoolean() ? 1 : -1)
                                            * Math.sqrt(Math.abs(weights[i % weights.length]))),
                    x);
            for (int from = 0; from < x.length; from += pixels()) {
                Vectors.addProduct(
                        exposure,
                        0,
                        (float) pixels() / x.length / probes,
                        x,
                        from,
                        x,
                        from,
                        pixels());
            }
        }
        return Grid.of(objectAxes).blurred(exposure, 1.5);
    }

    @Override
    public Optional<String> suspicion(float[] x) {
        return measurementAxes.getFirst().size() < HeldFrames.FEWEST
                ? Optional.of(
                        "With so few frames, a wrong image can predict held-out pixels too, from"
                                + " their neighbours.")
                : Optional.empty();
    }
}
