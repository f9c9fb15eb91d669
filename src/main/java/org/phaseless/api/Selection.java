package org.phaseless.api;

import org.phaseless.BadInputException;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Grid;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.method.Problem;
import org.phaseless.option.Region;

/**
 * A rectangle of the frames that is solved by itself, with a margin for the light that diffracts
 * out of it.
 *
 * @param wanted in the frames' pixels
 * @param solved the same with its margin
 * @param factor the object's pixels for each of a frame's
 */
record Selection(Region wanted, Region solved, int factor) {
    /** Where the distance is still to be found. */
    private static final int USUAL_MARGIN = 128;

    static Selection of(Region wanted, Problem problem, NdArray input) {
        Microscope microscope = problem.microscope();
        if (!(microscope instanceof Microscope.Focus || microscope instanceof Microscope.Fpm)) {
            throw new BadInputException(
                    "A selection, or the option 'region', needs the instrument focus or fpm: in a"
                        + " far field or behind a matrix, every measurement comes from all of the"
                        + " object.");
        }
        Grid frame = Grid.of(problem.instrument().measurementAxes());
        if (!input.endsIn(frame.height(), frame.width())) {
            throw new BadInputException(
                    "The option 'region' needs an input whose last two axes are a frame's rows and"
                            + " columns.");
        }
        wanted.checkInside("region", frame.height(), frame.width());
        int margin = 16;
        if (microscope instanceof Microscope.Focus focus) {
            double z =
                    Quantiles.of(
                                    Vectors.moduli(
                                            focus.distances(), new float[focus.distances().length]))
                            .at(1);
            // Beyond some Fresnel zones the fringes are faint.
            margin +=
                    focus.autofocus()
                            ? USUAL_MARGIN
                            : (int)
                                    Math.min(
                                            focus.light().reach(z),
                                            4
                                                    * Math.sqrt(focus.light().wavelength() * z)
                                                    / focus.light().pixel());
        }
        int x = Math.max(0, wanted.x() - margin);
        int y = Math.max(0, wanted.y() - margin);
        return new Selection(
                wanted,
                new Region(
                        x,
                        y,
                        Math.min(frame.width(), wanted.x() + wanted.width() + margin) - x,
                        Math.min(frame.height(), wanted.y() + wanted.height() + margin) - y),
                microscope instanceof Microscope.Fpm fpm ? fpm.upsampling() : 1);
    }

    /** Cuts out of frames what is solved. */
    NdArray before(NdArray frames) {
        return frames.cropped(solved.y(), solved.x(), solved.height(), solved.width());
    }

    /** Cuts the margin off a result, or off a misfit. */
    NdArray after(NdArray image) {
        int scale = image.axes().getLast().size() == solved.width() ? 1 : factor;
        return image.cropped(
                scale * (wanted.y() - solved.y()),
                scale * (wanted.x() - solved.x()),
                scale * wanted.height(),
                scale * wanted.width());
    }
}
