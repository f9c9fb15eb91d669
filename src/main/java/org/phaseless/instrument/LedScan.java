package org.phaseless.instrument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Fourier ptychography: frame j is IFFT(P(f) O(f + na_j / wavelength)), for the object's spectrum O
 * and the pupil P, which is a free image times a defocus. The object has a whole number of pixels
 * for each of a frame's.
 */
public final class LedScan extends Scan {
    /** How far an LED is expected to be off, as a fraction of the pupil's radius. */
    private static final double SPREAD = 0.02;

    /** How far the free pupil may reach past the stated aperture. */
    private static final double MARGIN = 1.1;

    private final Light light;
    private final int upsampling;
    private final Parameter pupil;
    private final Parameter defocus;
    private final float[] allowed;
    private final float[] axial;

    /**
     * Frames of one size, on a grid with a margin that no frame sees.
     *
     * @param leds each LED's numerical aperture along y, and along x
     */
    public LedScan(Light light, Grid frame, Grid padded, int upsampling, float[][] leds) {
        super(
                times(padded, upsampling),
                Window.corner(times(frame, upsampling)),
                padded,
                Window.corner(frame),
                corners(light, padded, leds),
                SPREAD * light.cutoff() * padded.shorterSide());
        this.light = light;
        this.upsampling = upsampling;
        pupil =
                new Parameter(
                        Parameter.Layout.IMAGE,
                        Arrays.copyOf(centred(light.pupil(padded)), 2 * padded.size()),
                        1);
        defocus = new Parameter(Parameter.Layout.SHARED, new float[1], 20 * depthOfFocus());
        allowed = centred(light.binned(MARGIN).pupil(padded));
        axial = centred(padded.spectrum(light::axial));
    }

    private static Grid times(Grid grid, int factor) {
        NdArray.size(grid.height(), factor, grid.width(), factor);
        return new Grid(grid.height() * factor, grid.width() * factor);
    }

    private static float[][] corners(Light light, Grid padded, float[][] leds) {
        return new float[][] {
            corners(light, padded.height(), leds[0]), corners(light, padded.width(), leds[1])
        };
    }

    private static float[] corners(Light light, int length, float[] apertures) {
        int middle = length / 2;
        return Vectors.of(
                apertures.length, j -> apertures[j] / light.aperture(1.0 / length) - middle);
    }

    private float[] centred(float[] spectrum) {
        return windowSize().rolled(spectrum, windowSize().height() / 2, windowSize().width() / 2);
    }

    /** The least upsampling whose spectrum holds every LED's patch. */
    public static int upsamplingFor(Light light, float[][] leds) {
        double farthest =
                Arrays.stream(leds)
                        .flatMapToDouble(axis ->
                                IntStream.range(0, axis.length).mapToDouble(j -> Math.abs(axis[j])))
                        .max()
                        .orElseThrow();
        return Math.max(2, (int) Math.ceil((farthest + light.na()) / light.aperture(0.5)));
    }

    public Light light() {
        return light;
    }

    public int upsampling() {
        return upsampling;
    }

    /** The defocus that is a quarter of a turn at the pupil's edge, in micrometres. */
    public double depthOfFocus() {
        return 0.25 / Math.abs(light.axial(light.cutoff(), 0));
    }

    /** Without its defocus, and with zero frequency at its centre. */
    public Parameter pupil() {
        return pupil;
    }

    /** In micrometres. */
    public Parameter defocus() {
        return defocus;
    }

    /** Each LED's numerical aperture along y, and along x, as refined so far. */
    public float[][] leds() {
        return new float[][] {
            apertures(0, windowSize().height()), apertures(1, windowSize().width())
        };
    }

    private float[] apertures(int axis, int length) {
        int middle = length / 2;
        return Vectors.of(
                frames(),
                j -> (positions().get(axis).values()[j] + middle) * light.aperture(1.0 / length));
    }

    @Override
    public List<Parameter> geometry() {
        return List.of(defocus, pupil, positions().getFirst(), positions().getLast());
    }

    private Plane lens() {
        return new Plane(windowSize()).setPhasors(defocus.values()[0], axial).weigh(allowed);
    }

    @Override
    public Plane visible(Plane x) {
        float[] seen = coverage(allowed);
        return x.copy()
                .forward()
                .weigh(Vectors.of(seen.length, i -> Math.min(1, seen[i]) / seen.length))
                .backward();
    }

    @Override
    boolean prepare(Plane x, Plane scanned, Plane moving) {
        scanned.set(x).forward().scale(1.0 / grid().size());
        moving.setProduct(Plane.of(windowSize(), pupil.values()), lens());
        return pupil.isFree() || defocus.isFree();
    }

    @Override
    void finish(Plane scanned, Plane moving, Plane gradient) {
        gradient.set(scanned).scale(1.0 / grid().size()).backward();
        Vectors.copy(moving.setConjugateProduct(moving, lens()).vector(true), pupil.gradient());
        defocus.gradient()[0] =
                (float)
                        (2
                                * Math.PI
                                * Vectors.dot(
                                        Plane.of(windowSize(), pupil.values())
                                                .torque(moving, new float[axial.length]),
                                        axial));
    }

    @Override
    void transform(Plane field, boolean back) {
        if (back) {
            field.forward();
        } else {
            field.backward();
        }
    }
}
