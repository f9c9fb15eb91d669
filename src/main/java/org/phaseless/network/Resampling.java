package org.phaseless.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.phaseless.math.Vectors;

/**
 * A layer whose output runs are weighted sums of its input runs, where a run is a pixel's channels:
 * upsampling, tiling and zero padding.
 */
record Resampling(int run, int[] targets, int[] sources, float[] weights) implements Layer {
    /** A share that an output position takes from an input position, along one axis. */
    record Tap(int source, float weight) {}

    /** The taps of each output position along one axis. */
    record Axis(int inputs, int outputs, IntFunction<List<Tap>> taps) {
        static Axis tiled(int inputs, int times) {
            return new Axis(inputs, inputs * times, i -> List.of(new Tap(i % inputs, 1)));
        }

        static Axis padded(int inputs, int before, int after) {
            return new Axis(
                    inputs,
                    before + inputs + after,
                    i ->
                            i < before || i >= before + inputs
                                    ? List.of()
                                    : List.of(new Tap(i - before, 1)));
        }

        /** TensorFlow's ResizeBilinear or ResizeNearestNeighbor, without aligned corners. */
        static Axis resized(int inputs, int outputs, boolean bilinear, boolean halfPixel) {
            float ratio = (float) inputs / outputs;
            float centre = halfPixel ? 0.5f : 0;
            return new Axis(
                    inputs,
                    outputs,
                    i -> {
                        float position = (i + centre) * ratio - (bilinear ? centre : 0);
                        int below = (int) Math.floor(position);
                        int first = Math.clamp(below, 0, inputs - 1);
                        float share = position - below;
                        return bilinear
                                ? List.of(
                                        new Tap(first, 1 - share),
                                        new Tap(Math.min(below + 1, inputs - 1), share))
                                : List.of(new Tap(first, 1));
                    });
        }
    }

    private record Entry(int target, int source, float weight) {}

    /**
     * Resamples along each axis of a sample; the last axes, where they stay as they are, are a run.
     */
    static Resampling of(List<Axis> axes) {
        int run = 1;
        int moving = axes.size();
        for (;
                moving > 0 && axes.get(moving - 1).inputs == axes.get(moving - 1).outputs;
                moving--) {
            run *= axes.get(moving - 1).inputs;
        }
        List<Entry> entries = List.of(new Entry(0, 0, 1));
        for (Axis axis : axes.subList(0, moving)) {
            List<Entry> longer = new ArrayList<>();
            for (Entry entry : entries) {
                for (int i = 0; i < axis.outputs; i++) {
                    for (Tap tap : axis.taps.apply(i)) {
                        longer.add(
                                new Entry(
                                        entry.target * axis.outputs + i,
                                        entry.source * axis.inputs + tap.source,
                                        entry.weight * tap.weight));
                    }
                }
            }
            entries = longer;
        }
        Resampling layer =
                new Resampling(
                        run,
                        new int[entries.size()],
                        new int[entries.size()],
                        new float[entries.size()]);
        for (int i = 0; i < entries.size(); i++) {
            layer.targets[i] = entries.get(i).target * run;
            layer.sources[i] = entries.get(i).source * run;
            layer.weights[i] = entries.get(i).weight;
        }
        return layer;
    }

    @Override
    public void forward(Ports ports) {
        spread(ports.in(), sources, ports.out(), targets);
    }

    @Override
    public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
        spread(gradient, targets, result, sources);
    }

    private void spread(float[][] in, int[] from, float[][] out, int[] to) {
        for (int row = 0; row < out.length; row++) {
            Arrays.fill(out[row], 0);
            for (int i = 0; i < weights.length; i++) {
                Vectors.add(out[row], to[i], weights[i], in[row], from[i], run);
            }
        }
    }
}
