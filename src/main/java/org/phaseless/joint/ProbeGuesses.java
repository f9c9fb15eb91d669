package org.phaseless.joint;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.detector.CameraLoss;
import org.phaseless.instrument.HeldFrames;
import org.phaseless.instrument.ProbeScan;
import org.phaseless.math.Grid;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * First guesses at a far-field probe. The mean pattern gives the modulus of its spectrum, but not
 * how far from focus it is. Out of focus, each pattern is a shadow of the object that moves with
 * the scan, and how fast it moves tells.
 */
final class ProbeGuesses {
    /**
     * Widths of the probes that are tried blindly, as shares of the frame's; the sign is that of
     * the defocus.
     */
    private static final double[] WIDTHS = {0.12, -0.12, 0.3, -0.3};

    private record Pair(int first, int second, float[] match) {}

    private final Grid frame;
    private final float[] modulus;
    private final double areaPerWidth;
    private final List<Pair> pairs;

    /** The camera has some neighbouring frames, at these positions. */
    ProbeGuesses(
            ProbeScan.Recording recording, float[] mean, CameraLoss camera, float[][] positions) {
        frame = recording.frame();
        modulus =
                recording.centred()
                        ? frame.rolled(mean, -frame.height() / 2, -frame.width() / 2)
                        : mean;
        float[] power = Vectors.product(modulus, modulus);
        double radius =
                1.5
                                * Vectors.dot(power, frame.spectrum(Math::hypot))
                                / Vectors.mean(power)
                                / power.length
                        + 1.0 / frame.shorterSide();
        areaPerWidth = frame.shorterSide() / (2 * radius);
        float[] usual = Score.meanPattern(camera);
        float[] smooth = frame.spectrum((y, x) -> 1 - Math.exp(-200 * (y * y + x * x)));
        List<Plane> shadows =
                IntStream.range(0, positions[0].length)
                        .mapToObj(j ->
                                Plane.of(frame, camera.amplitudes(j))
                                        .add(
                                                -Vectors.dot(camera.amplitudes(j), usual)
                                                        / Vectors.dot(usual, usual),
                                                Plane.of(frame, usual))
                                        .forward()
                                        .weigh(smooth))
                        .toList();
        pairs =
                IntStream.range(0, shadows.size())
                        .boxed()
                        .flatMap(i ->
                                Arrays.stream(
                                                HeldFrames.byRadius(
                                                        positions,
                                                        positions[0][i],
                                                        positions[1][i]))
                                        .skip(1)
                                        .limit(4)
                                        .filter(j -> j > i)
                                        .mapToObj(j ->
                                                new Pair(
                                                        i,
                                                        j,
                                                        new Plane(frame)
                                                                .setConjugateProduct(
                                                                        shadows.get(i),
                                                                        shadows.get(j))
                                                                .backward()
                                                                .re())))
                        .toList();
    }

    /** The probe at the defocus by which neighbouring shadows match best. */
    Plane tracked(float[][] positions) {
        return defocused(
                DoubleStream.iterate(0.08, width -> width < 1, width -> 1.02 * width)
                        .flatMap(width -> DoubleStream.of(width, -width))
                        .boxed()
                        .max(
                                Comparator.comparingDouble(width ->
                                        pairs.stream()
                                                .mapToDouble(pair ->
                                                        frame.between(
                                                                pair.match,
                                                                frame.height()
                                                                        * (positions[0][pair.second]
                                                                                - positions[0][
                                                                                        pair.first])
                                                                        / (width * areaPerWidth),
                                                                frame.width()
                                                                        * (positions[1][pair.second]
                                                                                - positions[1][
                                                                                        pair.first])
                                                                        / (width * areaPerWidth)))
                                                .sum()))
                        .orElseThrow());
    }

    /**
     * A probe in focus, and a pinhole near the specimen, which has the sharp edge that a modulus
     * alone loses.
     */
    List<Plane> compact() {
        return List.of(defocused(0), disc(0.22));
    }

    List<Plane> others() {
        return Stream.concat(Arrays.stream(WIDTHS).mapToObj(this::defocused), Stream.of(disc(0.13)))
                .toList();
    }

    private Plane disc(double radius) {
        return Plane.of(
                frame,
                frame.blurred(
                        frame.fill((y, x) ->
                                Math.hypot(y / frame.height() - 0.5, x / frame.width() - 0.5)
                                                < radius
                                        ? 1
                                        : 0),
                        1));
    }

    private Plane defocused(double width) {
        return new Plane(frame)
                .cutFrom(
                        ProbeScan.fresnel(frame, width * areaPerWidth).weigh(modulus).backward(),
                        -frame.height() / 2,
                        -frame.width() / 2);
    }
}
