package org.phaseless.instrument;

import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;

/**
 * The nominal geometry of an optical instrument. Lengths are in micrometres, and positions in
 * pixels.
 */
public sealed interface Microscope {
    /** Its optics as stated, with no margin around the object. */
    Optics nominal();

    /**
     * Planes through focus, or one hologram.
     *
     * @param autofocus whether a common offset of the distances is to be found
     * @param padding the margin around the field; -1 to choose it
     * @param drift down and to the right for each plane, if an earlier fit has found it; else empty
     */
    record Focus(
            Light light,
            double condenser,
            Grid frame,
            float[] distances,
            boolean autofocus,
            int padding,
            float[][] drift)
            implements Microscope {
        @Override
        public Optics nominal() {
            if (autofocus) {
                throw new BadInputException(
                        "The option 'distances' can be auto only for the method 'auto' without a"
                                + " generator; give the distances.");
            }
            return new Propagation(light, condenser, frame, frame, distances);
        }
    }

    /**
     * Fourier ptychography.
     *
     * @param leds the numerical apertures along y and along x, as seen from a place that lies so
     *     far down and right of the field's centre
     * @param defocus NaN to search for it
     * @param pupil if it is known: on any grid that covers the frame's frequencies, with zero at
     *     its centre
     * @param brightness the logarithm of each LED's, if an earlier fit has found them and the
     *     geometry; else empty
     */
    record Fpm(
            Light light,
            Grid frame,
            Leds leds,
            int upsampling,
            double defocus,
            @Nullable Plane pupil,
            float[] brightness,
            int padding,
            int tile)
            implements Microscope {
        @Override
        public Optics nominal() {
            return on(frame, frame, leds.seenFrom(0, 0));
        }

        /** The optics for frames of a size, such as a tile's. */
        public LedScan on(Grid size, Grid padded, float[][] apertures) {
            LedScan scan = new LedScan(light, size, padded, upsampling, apertures);
            scan.defocus().reset(new float[] {Double.isNaN(defocus) ? 0 : (float) defocus});
            if (pupil != null) {
                scan.pupil().reset(pupil.stretched(padded).vector(true));
            }
            return scan;
        }
    }

    /** Where the LEDs are. */
    @FunctionalInterface
    interface Leds {
        float[][] seenFrom(double down, double right);
    }

    /**
     * Ptychography.
     *
     * @param positions the rows, and the columns
     * @param calibrated whether an earlier fit has found the positions and the probe
     */
    record Ptycho(
            ProbeScan.Recording recording,
            float[][] positions,
            @Nullable Plane probe,
            boolean calibrated)
            implements Microscope {
        @Override
        public Optics nominal() {
            if (probe == null) {
                throw new BadInputException(
                        "The option 'probe' is needed: only the method 'auto' without a generator"
                                + " can estimate one.");
            }
            return ProbeScan.of(recording, positions, probe);
        }
    }

    /**
     * One diffraction pattern.
     *
     * @param object the box that holds the object; the pattern's size if nothing is known of it
     */
    record Fourier(Grid object, Grid pattern, boolean centred) implements Microscope {
        @Override
        public FarField nominal() {
            return new FarField(object, pattern, centred);
        }
    }
}
