package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Diagonal;
import org.phaseless.math.Fft2;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;

/**
 * Coded diffraction (Candes, Li and Soltanolkotabi, 2015): frame l is the unitary FFT(mask_l x).
 */
final class CodedMasks implements Instrument {

    private final List<Axis> objectAxes;
    private final boolean complexObject;
    private final int height;
    private final int width;
    private final int pixels;

    /** Each mask's real and then imaginary parts, with the FFT's scale and centring folded in. */
    private final float[][] masks;

    CodedMasks(NdArray given, List<Axis> objectAxes, boolean complexObject, boolean centred) {
        this.objectAxes = objectAxes;
        this.complexObject = complexObject;
        height = objectAxes.get(0).size();
        width = objectAxes.get(1).size();
        pixels = height * width;
        masks = new float[given.real().length / pixels][];
        // A shift of the spectrum by half of its size is a phase ramp on the object.
        double[][] down = ramp(height, centred);
        double[][] across = ramp(width, centred);
        Parallel.forEach(
                masks.length,
                l -> {
                    float[] mask = given.vector(l, pixels);
                    masks[l] = given.isComplex() ? mask : Arrays.copyOf(mask, 2 * pixels);
                    for (int row = 0; row < height; row++) {
                        rotateRow(masks[l], row * width, down[row], across);
                    }
                });
    }

    private static double[][] ramp(int length, boolean centred) {
        double[][] ramp = new double[length][];
        for (int i = 0; i < length; i++) {
            double angle =
                    centred ? 2 * Math.PI * (int) ((long) i * (length / 2) % length) / length : 0;
            ramp[i] =
                    new double[] {
                        Math.cos(angle) / Math.sqrt(length), Math.sin(angle) / Math.sqrt(length)
                    };
        }
        return ramp;
    }

    private void rotateRow(float[] mask, int from, double[] down, double[][] across) {
        for (int i = from; i < from + width; i++) {
            double cos = down[0] * across[i - from][0] - down[1] * across[i - from][1];
            double sin = down[0] * across[i - from][1] + down[1] * across[i - from][0];
            float re = mask[i];
            mask[i] = (float) (re * cos - mask[pixels + i] * sin);
            mask[pixels + i] = (float) (re * sin + mask[pixels + i] * cos);
        }
    }

    @Override
    public List<Axis> objectAxes() {
        return objectAxes;
    }

    @Override
    public List<Axis> measurementAxes() {
        return List.of(
                new Axis(Axis.Z, masks.length),
                objectAxes.get(0).reciprocal(),
                objectAxes.get(1).reciprocal());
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
    public double storedValues() {
        return 4.0 * measurements();
    }

    @Override
    public int blockSize() {
        return pixels;
    }

    @Override
    public Blocks newBlocks() {
        return new MaskBlocks();
    }

    @Override
    public float[] exposure(float[] weights) {
        float[] exposure = new float[pixels];
        for (int l = 0; l < masks.length; l++) {
            float total = (float) (pixels * Vectors.mean(weights, l * pixels, pixels));
            Vectors.addProduct(exposure, 0, total, masks[l], 0, masks[l], 0, pixels);
            Vectors.addProduct(exposure, 0, total, masks[l], pixels, masks[l], pixels, pixels);
        }
        return exposure;
    }

    /** The wrong centring is a phase ramp of half a turn for each pixel, and fits just as well. */
    @Override
    public Optional<String> suspicion(float[] x) {
        double across = Vectors.dot(x, 0, x, 1, x.length - 1);
        double down = Vectors.dot(x, 0, x, width, x.length - width);
        // For white noise, each of these correlations scatters by the root of 1 / pixels.
        return Math.max(across, down) < -Math.max(0.2, 3 / Math.sqrt(pixels)) * Vectors.dot(x, x)
                ? Optional.of(
                        "Neighbouring pixels have opposite signs, as they do when the option"
                                + " 'zero-frequency' is wrong.")
                : Optional.empty();
    }

    private final class MaskBlocks implements Blocks {
        private final Grid grid = new Grid(height, width);

        @Override
        public void forward(int block, float[] x, float[] re, float[] im) {
            new Diagonal(masks[block]).multiply(x, re, im);
            Fft2.forward(grid, re, im);
        }

        @Override
        public void adjoint(int block, float[] re, float[] im, float[] sum) {
            Fft2.backward(grid, re, im);
            new Diagonal(masks[block]).accumulate(re, im, sum);
        }
    }
}
