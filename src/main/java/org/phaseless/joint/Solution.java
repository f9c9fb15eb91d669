package org.phaseless.joint;

import org.jspecify.annotations.Nullable;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.math.Plane;

/**
 * An object from a joint fit, at its final scale.
 *
 * @param lit how well each pixel is lit, up to about 1; empty if all are alike
 * @param misfit the model's amplitude less the measured one, for all measurements; NaN where there
 *     is none
 * @param residual over all measurements
 * @param heldOut how frames fared that the fit had not seen; null if there were too few
 * @param contrastMissed the share of the contrast in those frames, or else in all, that the model
 *     misses
 */
public record Solution(
        Plane x,
        float[] lit,
        float[] misfit,
        double residual,
        @Nullable Score heldOut,
        double contrastMissed,
        ResponsePlot response,
        Findings findings) {}
