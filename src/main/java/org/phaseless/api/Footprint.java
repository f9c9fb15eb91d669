package org.phaseless.api;

import org.phaseless.Memory;
import org.phaseless.instrument.Instrument;
import org.phaseless.instrument.Microscope;
import org.phaseless.joint.OpticalSolver;
import org.phaseless.method.Problem;

/**
 * The float32 values that a reconstruction holds at its peak. The factors were measured on the live
 * heap, and are rounded down, so that a job which fits is not refused.
 *
 * @param shared the operator, and all the images' measurements and results
 * @param each what the solver of one image adds
 */
record Footprint(double shared, double each) {
    static Footprint of(Problem problem, int images) {
        Instrument instrument = problem.instrument();
        double measurements = instrument.measurements();
        double pixels = instrument.pixels();
        double each =
                switch (problem.microscope()) {
                    case null ->
                            problem.prior().isSmoothing() && problem.generator() == null
                                    ? 16 * measurements + 70 * pixels
                                    : 9 * measurements + 4.0 * instrument.objectLength();
                    case Microscope.Fourier _ -> 14 * measurements;
                    case Microscope.Fpm fpm ->
                            2 * measurements
                                    + 5 * pixels
                                    + OpticalSolver.values(
                                            Math.min(
                                                    pixels,
                                                    Math.pow(
                                                            (double) fpm.tile() * fpm.upsampling(),
                                                            2)));
                    case Microscope.Focus _, Microscope.Ptycho _ ->
                            2 * measurements + OpticalSolver.values(pixels);
                };
        return new Footprint(
                instrument.storedValues()
                        + images * (3 * measurements + 2.0 * instrument.objectLength()),
                each);
    }

    /** How many images can be solved at the same time. */
    int abreast() {
        return Memory.room(shared, each);
    }

    /** With so many images at the same time. */
    double total(int images) {
        return shared + images * each;
    }
}
