package org.phaseless;

import java.util.function.Function;
import org.phaseless.image.Axis;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/** Simulated specimens, and the optics that the tests look at them with. */
public final class Specimens {
    public static final String FOCUS =
            "instrument=focus wavelength=532nm pixel-size=0.5um"
                    + " distances=0um,5um,-5um,20um,-20um,60um";
    public static final String FPM =
            "instrument=fpm wavelength=532nm pixel-size=1.8um na=0.1 led-grid=5x5 led-pitch=4.5mm"
                    + " led-distance=80mm upsampling=3";
    public static final String PTYCHO = "instrument=ptycho";

    private Specimens() {}

    /** A transparent sphere, a little off the middle, with this peak phase. */
    public static float[] beadPhase(int side, double peak) {
        Grid grid = new Grid(side, side);
        return grid.blurred(
                grid.fill((y, x) ->
                        peak
                                * Math.sqrt(
                                        Math.max(
                                                0,
                                                1
                                                        - Math.pow(
                                                                Math.hypot(
                                                                                y - 0.47 * side,
                                                                                x - 0.52 * side)
                                                                        * 8
                                                                        / side,
                                                                2)))),
                1);
    }

    public static NdArray bead(int side, double peak) {
        return of(beadPhase(side, peak), Vectors.filled(side * side, 1), side);
    }

    /** A field full of smooth structure, whose phase spans about 3 radians. */
    public static NdArray tissue(int side, long seed) {
        Grid grid = new Grid(side, side);
        float[] phase = grid.blurred(Fixtures.gaussian(grid.size(), seed), 2.5);
        float[] dark = grid.blurred(Fixtures.gaussian(grid.size(), ~seed), 2);
        Vectors.scale(phase, 0.6 * side / Vectors.norm(phase));
        return of(phase, Vectors.of(dark.length, i -> Math.exp(dark[i] - 0.3)), side);
    }

    private static NdArray of(float[] phase, float[] amplitude, int side) {
        Plane field =
                new Plane(new Grid(side, side))
                        .setPhasors(1 / (2 * Math.PI), phase)
                        .weigh(amplitude);
        return new NdArray(Axis.ofPicture(side, side), field.re(), field.im());
    }

    /** The unit-norm error, up to a global phase, away from a border of so many pixels. */
    public static double error(NdArray found, NdArray truth, int border) {
        Grid grid = Grid.of(truth.axes());
        Function<NdArray, float[]> inner =
                image ->
                        new Plane(new Grid(grid.height() - 2 * border, grid.width() - 2 * border))
                                .cutFrom(
                                        Plane.of(
                                                Grid.of(image.axes()),
                                                image.vector(0, image.real().length)),
                                        border,
                                        border)
                                .vector(true);
        return Vectors.directionError(inner.apply(found), inner.apply(truth), true);
    }

    /** The mean phase over the top of a bead, as a share of the true one. */
    public static double beadRatio(NdArray result, double peak) {
        float[] truth = beadPhase(result.shape()[result.rank() - 1], peak);
        float[] top = Vectors.of(truth.length, i -> truth[i] > 0.8 * peak ? 1 : 0);
        return Vectors.dot(top, result.details().companions().get(Details.PHASE).real())
                / Vectors.dot(top, truth);
    }
}
