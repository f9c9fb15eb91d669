package org.phaseless.detector;

import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.Schema;

/**
 * A camera's response as a fit found it.
 *
 * @param points some measurements: the model's intensities, and the recorded values
 * @param curve intensities from zero up, and the values that the response gives them
 */
public record ResponsePlot(CameraCurve.Kind kind, float[][] points, float[][] curve) {
    public static final int POINTS = 2000;

    public static ResponsePlot of(
            CameraCurve.Kind kind,
            float[] intensities,
            float[] values,
            DoubleUnaryOperator response) {
        double top = Quantiles.of(intensities).at(0.999);
        float[] along = Vectors.of(101, i -> top * Math.pow(i / 100.0, 2));
        return new ResponsePlot(
                kind,
                new float[][] {intensities, values},
                new float[][] {
                    along, Vectors.of(along.length, i -> response.applyAsDouble(along[i]))
                });
    }

    /** As {@link Plots} draws it. */
    public NdArray toArray() {
        return Plots.table(
                Map.of(Plots.POINTS + "measured", points, Schema.word(kind), curve),
                "intensity of the model",
                "recorded value");
    }
}
