package org.phaseless.image;

import ij.ImagePlus;
import ij.ImageStack;
import ij.measure.Calibration;
import ij.process.ImageProcessor;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads an ImageJ image as an array of axes time, z, channel, y, x and colour, less those of length
 * 1.
 */
public final class HyperstackReader {
    private HyperstackReader() {}

    /**
     * The length of an image's first axis, if that is its time points or, without those, its
     * slices.
     */
    public static int seriesLength(ImagePlus image) {
        return image.getNFrames() > 1 ? image.getNFrames() : image.getNSlices();
    }

    /** Reads only one index of that axis. */
    public static NdArray read(ImagePlus image, int index) {
        int planes = image.getStackSize() / seriesLength(image);
        ImageStack part = new ImageStack(image.getWidth(), image.getHeight());
        for (int n = index * planes + 1; n <= (index + 1) * planes; n++) {
            part.addSlice(image.getStack().getSliceLabel(n), image.getStack().getProcessor(n));
        }
        ImagePlus one = new ImagePlus("", part);
        one.setDimensions(image.getNChannels(), planes / image.getNChannels(), 1);
        one.setCalibration(image.getCalibration());
        return read(one);
    }

    public static NdArray read(ImagePlus image) {
        ImageStack stack = image.getStack();
        Calibration calibration = image.getCalibration();
        boolean rgb = image.getType() == ImagePlus.COLOR_RGB;
        boolean complex = !rgb && isLabelled(image, Hyperstacks.COMPLEX);
        boolean colour = rgb || isLabelled(image, Hyperstacks.COLOURS);
        List<Axis> axes =
                new ArrayList<>(
                        List.of(
                                axis(
                                        Axis.TIME,
                                        image.getNFrames(),
                                        calibration.frameInterval,
                                        calibration.getTimeUnit()),
                                axis(
                                        Axis.Z,
                                        image.getNSlices(),
                                        calibration.pixelDepth,
                                        calibration.getZUnit()),
                                new Axis(
                                        Axis.CHANNEL,
                                        complex || (colour && !rgb) ? 1 : image.getNChannels()),
                                new Axis(Axis.COLOUR, colour ? 3 : 1)));
        axes.removeIf(axis -> axis.size() == 1);
        if (image.getHeight() > 1 || !axes.isEmpty()) {
            axes.add(
                    axis(
                            Axis.Y,
                            image.getHeight(),
                            calibration.pixelHeight,
                            calibration.getYUnit()));
        }
        axes.add(axis(Axis.X, image.getWidth(), calibration.pixelWidth, calibration.getXUnit()));

        int size = NdArray.size(Axis.shape(axes));
        FloatBuffer real = FloatBuffer.allocate(size);
        FloatBuffer imaginary = FloatBuffer.allocate(complex ? size : 0);
        for (int slice = 1; slice <= stack.size(); slice++) {
            FloatBuffer target = complex && slice % 2 == 0 ? imaginary : real;
            ImageProcessor plane = stack.getProcessor(slice);
            plane.setCalibrationTable(calibration.getCTable());
            for (int channel = 0; channel < plane.getNChannels(); channel++) {
                target.put(
                        (float[])
                                (rgb ? plane.toFloat(channel, null) : plane.convertToFloat())
                                        .getPixels());
            }
        }
        if (complex) {
            toCartesian(real.array(), imaginary.array());
        }
        NdArray array =
                new NdArray(axes, real.array(), complex ? imaginary.array() : null, details(image));
        return colour ? array.moveAxis(axes.size() - 3, axes.size() - 1) : array;
    }

    private static Details details(ImagePlus image) {
        Calibration calibration = image.getCalibration();
        return image.getBitDepth() == 32
                        || (calibration.calibrated() && !calibration.isSigned16Bit())
                ? Details.NONE
                : Details.ofIntegers(
                        image.getBitDepth() == 24 ? 8 : image.getBitDepth(),
                        calibration.isSigned16Bit());
    }

    private static Axis axis(String name, int size, double step, String unit) {
        return step > 0 && !unit.isBlank() && !unit.startsWith("pixel")
                ? new Axis(name, size, step, unit)
                : new Axis(name, size);
    }

    private static boolean isLabelled(ImagePlus image, List<String> labels) {
        return image.getNChannels() == labels.size()
                && IntStream.range(0, labels.size())
                        .allMatch(i ->
                                labels.get(i)
                                        .equalsIgnoreCase(image.getStack().getSliceLabel(i + 1)));
    }

    private static void toCartesian(float[] amplitude, float[] phase) {
        for (int i = 0; i < amplitude.length; i++) {
            double modulus = amplitude[i];
            amplitude[i] = (float) (modulus * Math.cos(phase[i]));
            phase[i] = (float) (modulus * Math.sin(phase[i]));
        }
    }
}
