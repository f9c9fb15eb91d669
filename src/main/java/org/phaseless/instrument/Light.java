package org.phaseless.instrument;

import java.util.function.DoubleFunction;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;

/**
 * Light on a grid of pixels. Lengths are in micrometres.
 *
 * @param wavelength in vacuum
 * @param index of the medium
 * @param na the largest numerical aperture that reaches the camera
 */
public record Light(double wavelength, double pixel, double index, double na) {
    /** The same light on pixels that are larger by a factor. */
    public Light binned(double factor) {
        return new Light(wavelength, pixel * factor, index, na);
    }

    /** The numerical aperture of a frequency in cycles for each pixel. */
    public double aperture(double frequency) {
        return frequency * wavelength / pixel;
    }

    /** The highest frequency that passes, in cycles for each pixel. */
    public double cutoff() {
        return na * pixel / wavelength;
    }

    /**
     * The turns of phase that a frequency gains in a micrometre, over those of the light on the
     * axis.
     */
    public double axial(double y, double x) {
        double square =
                Math.min(index * index, aperture(y) * aperture(y) + aperture(x) * aperture(x));
        return -square / (index + Math.sqrt(index * index - square)) / wavelength;
    }

    /** 1 at the frequencies that pass, and 0 at the others. */
    public float[] pupil(Grid grid) {
        return grid.spectrum((y, x) -> y * y + x * x <= cutoff() * cutoff() ? 1 : 0);
    }

    /** How many pixels sideways the steepest ray on the grid goes within a distance. */
    public double reach(double distance) {
        double sine = Math.min(0.9, Math.min(na, aperture(0.5)) / index);
        return Math.abs(distance) / pixel * sine / Math.sqrt(1 - sine * sine);
    }

    /** The field of a spectrum at each distance, by the angular spectrum method. */
    public DoubleFunction<Plane> propagator(Plane field) {
        Grid grid = field.grid();
        Plane spectrum = field.copy().forward().weigh(pupil(grid)).scale(1.0 / grid.size());
        float[] axial = grid.spectrum(this::axial);
        return distance -> {
            Plane plane = new Plane(grid).setPhasors(distance, axial);
            return plane.setProduct(plane, spectrum).backward();
        };
    }
}
