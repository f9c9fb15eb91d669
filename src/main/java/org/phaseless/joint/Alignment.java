package org.phaseless.joint;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Undoes what a diffraction pattern cannot show: a shift, a half turn with conjugation, and a
 * global phase.
 */
final class Alignment {
    private Alignment() {}

    /** A copy of the object that lies as close to the reference as those allow. */
    static Plane to(Plane reference, Plane object) {
        Plane twin = object.copy().forward();
        Vectors.scale(twin.im(), -1);
        return Stream.of(object, twin.backward().scale(1.0 / object.grid().size()))
                .map(candidate -> shifted(reference, candidate))
                .min(Comparator.comparingDouble(candidate -> distance(reference, candidate)))
                .orElseThrow();
    }

    static double distance(Plane a, Plane b) {
        return Vectors.directionError(a.vector(true), b.vector(true), true);
    }

    private static Plane shifted(Plane reference, Plane object) {
        Grid grid = object.grid();
        int[] whole = grid.displacement(reference, object, Integer.MAX_VALUE);
        Plane spectrum = new Plane(grid).cutFrom(object, -whole[0], -whole[1]).forward();
        // What is left is a ramp on the cross-spectrum, whose slope least squares finds.
        Plane cross = new Plane(grid).setConjugateProduct(reference.copy().forward(), spectrum);
        cross.rotate(cross.angleTo(new Plane(grid).fill(1)));
        float[] turns = new float[grid.size()];
        for (float[] along : List.of(grid.spectrum((y, _) -> y), grid.spectrum((_, x) -> x))) {
            double slope =
                    Vectors.dot(cross.im(), along)
                            / (2
                                    * Math.PI
                                    * Vectors.dot(cross.re(), Vectors.product(along, along)));
            Vectors.add(turns, Math.abs(slope) < 1 ? slope : 0, along);
        }
        Plane moved =
                spectrum.setProduct(spectrum, Plane.phasors(grid, turns))
                        .backward()
                        .scale(1.0 / grid.size());
        return moved.rotate(moved.angleTo(reference));
    }

    /**
     * The first row and column of the box that holds most of an object's energy, with the object in
     * its middle.
     */
    static int[] corner(Plane object, Grid box) {
        Grid grid = object.grid();
        float[] dome =
                box.fill((y, x) ->
                        1
                                - 0.02
                                        * (Math.pow((y + 0.5) / box.height() - 0.5, 2)
                                                + Math.pow((x + 0.5) / box.width() - 0.5, 2)));
        return grid.displacement(
                Plane.of(grid, object.intensity()),
                Plane.of(grid, grid.paste(new float[grid.size()], 0, 0, box, dome)),
                Integer.MAX_VALUE);
    }
}
