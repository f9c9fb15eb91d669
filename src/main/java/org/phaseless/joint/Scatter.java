package org.phaseless.joint;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.math.Quantiles;

/** Sets recorded values against the intensities that a fit gives them. */
final class Scatter {
    private Scatter() {}

    static ResponsePlot plot(JointFit fit, CameraCurve curve) {
        CameraLoss camera = fit.camera();
        int frames = fit.optics().frames();
        int[] some =
                IntStream.range(0, Math.min(frames, 8))
                        .map(i -> i * frames / Math.min(frames, 8))
                        .toArray();
        int[] pixels =
                Quantiles.sample(
                        fit.optics().frame().size(), ResponsePlot.POINTS / some.length, _ -> true);
        float[][] points = new float[2][some.length * pixels.length];
        double unit = Math.pow(camera.unit(), 2 * camera.exponent());
        fit.optics()
                .sweep(
                        fit.specimen().draw(),
                        some,
                        (frame, intensity, _) -> {
                            int from = Arrays.binarySearch(some, frame) * pixels.length;
                            for (int i = 0; i < pixels.length; i++) {
                                points[0][from + i] =
                                        (float)
                                                (unit
                                                        * Math.exp(
                                                                camera.brightness().values()[frame])
                                                        * intensity[pixels[i]]);
                                points[1][from + i] =
                                        camera.weights(frame)[pixels[i]] == 0
                                                ? Float.NaN
                                                : camera.frames().values()[frame][pixels[i]];
                            }
                            return 0;
                        },
                        null);
        return ResponsePlot.of(curve.kind(), points[0], points[1], curve::at);
    }
}
