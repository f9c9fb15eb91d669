package org.phaseless.image;

import ij.CompositeImage;
import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.measure.Calibration;
import ij.process.ColorProcessor;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shows an array as a calibrated ImageJ hyperstack. A complex array has the channels amplitude and
 * phase, and a colour one red, green and blue; {@link HyperstackReader} knows them by those labels.
 */
public final class Hyperstacks {
    static final List<String> COMPLEX = List.of("amplitude", "phase");
    static final List<String> COLOURS = List.of("red", "green", "blue");

    /** ImageJ's axes beyond the plane, the slowest first. */
    private static final List<String> OUTER = List.of(Axis.TIME, Axis.Z, Axis.CHANNEL);

    private Hyperstacks() {}

    public static ImagePlus of(String title, NdArray array) {
        boolean colour = array.isColour() && array.rank() >= 3 && !array.isComplex();
        NdArray planes = colour ? array.moveAxis(array.rank() - 1, array.rank() - 3) : array;
        List<Axis> axes = new ArrayList<>(planes.axes());
        Axis x = axes.isEmpty() ? new Axis(Axis.X, 1) : axes.removeLast();
        Axis y = axes.isEmpty() ? new Axis(Axis.Y, 1) : axes.removeLast();
        NdArray phase = array.details().companions().get(Details.PHASE);
        String unit = phase != null ? phase.details().unit() : array.details().unit();
        // Only radians can be read back as a complex number, so any other unit gets another label.
        List<String> labels =
                colour
                        ? COLOURS
                        : !array.isComplex()
                                ? List.of()
                                : phase == null || unit.equals(Details.RADIANS)
                                        ? COMPLEX
                                        : List.of(COMPLEX.getFirst(), "phase in " + unit);
        if (colour) {
            axes.removeLast();
        }
        Map<String, Axis> outer = assign(axes, labels.isEmpty() ? OUTER : OUTER.subList(0, 2));
        Axis z = outer.getOrDefault(Axis.Z, new Axis(Axis.Z, 1));
        Axis time = outer.getOrDefault(Axis.TIME, new Axis(Axis.TIME, 1));

        ImageStack stack = stack(planes, x.size(), y.size(), labels);
        ImagePlus image = new ImagePlus(title, stack);
        image.setDimensions(stack.size() / z.size() / time.size(), z.size(), time.size());
        image.setOpenAsHyperStack(image.getNDimensions() > 3);
        calibrate(image.getCalibration(), x, y, z, time);
        if (!unit.isEmpty()) {
            image.getCalibration().setValueUnit(unit);
        }
        if (image.getNChannels() == 1) {
            return image;
        }
        CompositeImage composite = new CompositeImage(image, colour ? IJ.COMPOSITE : IJ.GRAYSCALE);
        composite.resetDisplayRanges();
        return composite;
    }

    /**
     * Keeps the axes' own roles where they are in ImageJ's order, and otherwise goes by position.
     */
    private static Map<String, Axis> assign(List<Axis> axes, List<String> roles) {
        List<Axis> rest = new ArrayList<>(axes);
        while (rest.size() > roles.size()) {
            rest.addFirst(new Axis("", rest.removeFirst().size() * rest.removeFirst().size()));
        }
        List<String> names = rest.stream().map(Axis::name).toList();
        if (!names.equals(roles.stream().filter(names::contains).toList())) {
            names = rest.size() == 1 ? List.of(Axis.Z) : roles;
        }
        Map<String, Axis> assigned = new HashMap<>();
        for (int i = 0; i < rest.size(); i++) {
            Axis axis = rest.get(i);
            assigned.put(
                    names.get(i),
                    axis.name().equals(names.get(i)) ? axis : new Axis("", axis.size()));
        }
        return assigned;
    }

    private static ImageStack stack(NdArray planes, int width, int height, List<String> labels) {
        ImageStack stack = new ImageStack(width, height);
        int pixels = width * height;
        NdArray phase = planes.details().companions().get(Details.PHASE);
        for (int i = 0; i < planes.real().length / pixels; i++) {
            float[] plane = planes.vector(i, pixels);
            for (float[] channel :
                    planes.isComplex()
                            ? polar(plane, width, phase == null ? null : phase.vector(i, pixels))
                            : new float[][] {plane}) {
                stack.addSlice(
                        labels.isEmpty() ? null : labels.get(stack.size() % labels.size()),
                        new FloatProcessor(width, height, channel));
            }
        }
        return stack;
    }

    private static float[][] polar(float[] plane, int width, float @Nullable [] phase) {
        int pixels = plane.length / 2;
        float[] amplitude = new float[pixels];
        for (int i = 0; i < pixels; i++) {
            amplitude[i] =
                    (float)
                            Math.sqrt(
                                    (double) plane[i] * plane[i]
                                            + (double) plane[pixels + i] * plane[pixels + i]);
        }
        return new float[][] {
            amplitude,
            phase != null
                    ? phase
                    : PhaseUnwrapper.of(
                            Arrays.copyOf(plane, pixels),
                            Arrays.copyOfRange(plane, pixels, 2 * pixels),
                            width)
        };
    }

    private static void calibrate(Calibration calibration, Axis x, Axis y, Axis z, Axis time) {
        if (x.isCalibrated()) {
            calibration.setUnit(x.unit());
            calibration.pixelWidth = x.step();
        }
        if (y.isCalibrated()) {
            calibration.setYUnit(y.unit());
            calibration.pixelHeight = y.step();
        }
        if (z.isCalibrated()) {
            calibration.setZUnit(z.unit());
            calibration.pixelDepth = z.step();
        }
        if (time.isCalibrated()) {
            calibration.setTimeUnit(time.unit());
            calibration.frameInterval = time.step();
        }
    }

    /**
     * The first image of an array in 8 bits, from its least to its largest value. Of a complex one,
     * its phase.
     */
    public static ImageProcessor picture(NdArray array) {
        ImageStack planes = of("", array).getStack();
        ImageProcessor first = planes.getProcessor(array.isComplex() ? 2 : 1);
        first.resetMinAndMax();
        if (!array.isColour() || planes.size() < 3) {
            return first.convertToByte(true);
        }
        ColorProcessor colour = new ColorProcessor(first.getWidth(), first.getHeight());
        for (int channel = 1; channel <= 3; channel++) {
            ImageProcessor plane = planes.getProcessor(channel);
            plane.setMinAndMax(first.getMin(), first.getMax());
            colour.setChannel(channel, plane.convertToByteProcessor(true));
        }
        return colour;
    }

    /** That picture, no larger than so many pixels on a side. */
    public static ImageProcessor thumbnail(NdArray array, int side) {
        ImageProcessor picture = picture(array);
        double factor =
                Math.min(1, (double) side / Math.max(picture.getWidth(), picture.getHeight()));
        picture.setInterpolationMethod(ImageProcessor.BILINEAR);
        return picture.resize(
                Math.max(1, (int) (factor * picture.getWidth())),
                Math.max(1, (int) (factor * picture.getHeight())),
                true);
    }
}
