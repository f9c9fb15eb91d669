package org.phaseless.api;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Pixels;
import org.phaseless.detector.Response;
import org.phaseless.image.NdArray;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.option.Option;

/** What the user knows about the detector. */
public record Detection(
        @Option(
                        help =
                                "What the values are. Left at auto it is learnt, and the result's"
                                        + " scale is then unknown",
                        initial = "auto",
                        advanced = true)
                Response response,
        @Option(help = "Images without light, whose mean is subtracted", advanced = true)
                @Nullable NdArray dark,
        @Option(
                        help =
                                "Non-zero where a measurement is valid, for one frame, one image or"
                                        + " the whole input",
                        advanced = true)
                @Nullable NdArray mask,
        @Option(
                        help =
                                "Which axis of the input counts the frames, from 0, where its"
                                        + " length does not tell",
                        min = 0,
                        advanced = true)
                @Nullable Integer framesAxis) {
    /** Each image's values, as the solvers take them. The other frames are cut as the input was. */
    List<Measurements> measurements(
            Recording recording,
            int[] shape,
            @Nullable NdArray background,
            UnaryOperator<NdArray> cut) {
        NdArray flags = mask != null ? mask : recording.array().details().companions().get("mask");
        Recording valid =
                flags == null ? null : recording.arrange(cut.apply(flags), shape, framesAxis);
        int[] frame =
                shape.length == 1
                        ? shape
                        : Arrays.copyOfRange(shape, shape.length - 2, shape.length);
        float[] level =
                dark == null
                        ? new float[background == null ? 0 : NdArray.size(frame)]
                        : mean("dark", cut.apply(dark), frame);
        float[] factor =
                background == null
                        ? Vectors.filled(level.length, 1)
                        : Pixels.flatField(mean("background", cut.apply(background), frame), level);
        return Parallel.map(
                IntStream.range(0, recording.count()).boxed().toList(),
                i -> {
                    float[] values =
                            Pixels.withoutBad(
                                    recording.array().vector(i, recording.size()),
                                    recording.array().details().ceiling());
                    BitSet saturated = Pixels.plateau(values);
                    if (dark != null || background != null) {
                        Pixels.correct(values, level, factor);
                    }
                    return Measurements.of(
                            values,
                            valid == null
                                    ? null
                                    : valid.array().vector(i % valid.count(), recording.size()),
                            response,
                            saturated);
                });
    }

    /** The frames may lie along the first axes, or as in MATLAB along the last. */
    private static float[] mean(String option, NdArray frames, int[] frame) {
        NdArray stack = frames.endsIn(frame) ? frames : frames.moveAxis(frames.rank() - 1, 0);
        if (frames.isComplex() || !stack.endsIn(frame)) {
            throw new BadInputException(
                    "The option '%s' must be real images of %s, as the input's frames are, but it"
                            + " is %s.",
                    option, NdArray.describe(frame), NdArray.describe(frames.shape()));
        }
        return Pixels.meanFrame(stack, NdArray.size(frame));
    }
}
