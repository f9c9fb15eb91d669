package org.phaseless.instrument;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.image.Axis;
import org.phaseless.math.Grid;
import org.phaseless.option.Length;
import org.phaseless.option.Option;

/** The light and the sampling of a microscope that forms an image. */
public record LightOptions(
        @Option(help = "The light's wavelength in vacuum, such as 532nm", required = true)
                Length wavelength,
        @Option(
                        help =
                                "The size of a camera pixel at the specimen, such as 0.16um. By"
                                        + " default it is the input's calibration")
                @Nullable Length pixelSize,
        @Option(
                        help =
                                "The objective's numerical aperture. Through focus it may be left"
                                        + " out",
                        min = 1e-9)
                @Nullable Double na,
        @Option(
                        help = "The refractive index of the medium in which distances are measured",
                        initial = "1",
                        min = 0.5,
                        max = 5,
                        advanced = true)
                double mediumIndex,
        @Option(
                        help =
                                "Pixels added on each side, so that light does not wrap around. By"
                                    + " default they are added unless the frames' opposite edges"
                                    + " match",
                        min = 0,
                        max = 4096,
                        advanced = true,
                        only = "reconstruct")
                @Nullable Integer padding) {
    public LightOptions {
        if (na != null && na > mediumIndex) {
            throw new BadInputException(
                    "The option 'na' is %s, but cannot be above the 'medium-index' of %s.",
                    na, mediumIndex);
        }
    }

    /** A frame's pixel is so many of those that the axes calibrate. */
    Light on(List<Axis> axes, int binning) {
        double pixel =
                pixelSize != null
                        ? pixelSize.micrometres()
                        : binning
                                * Length.of(axes.getLast())
                                        .orElseThrow(() ->
                                                new BadInputException(
                                                        "The option 'pixel-size' is needed, as the"
                                                            + " input is not calibrated in a unit"
                                                            + " of length."))
                                        .micrometres();
        if (pixelSize == null
                && Math.abs(
                                binning
                                                * Length.of(axes.getFirst())
                                                        .map(Length::micrometres)
                                                        .orElse(pixel / binning)
                                                / pixel
                                        - 1)
                        > 0.01) {
            throw new BadInputException(
                    "The input's pixels are not square; give the option 'pixel-size' if its"
                            + " calibration is wrong.");
        }
        Light light =
                new Light(
                        wavelength.micrometres(),
                        pixel,
                        mediumIndex,
                        na != null ? na : mediumIndex);
        if (light.cutoff() * Grid.of(axes).shorterSide() / binning < 1) {
            throw new BadInputException(
                    "The whole field is smaller than light of this 'wavelength' and 'na' resolves;"
                            + " check those and the 'pixel-size'.");
        }
        return light;
    }

    int margin() {
        return padding != null ? padding : -1;
    }
}
