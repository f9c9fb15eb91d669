package org.phaseless.network;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.network.Value.Varying;

/** The steps of the Java engine, as they are being added. Slot 0 is the latent vector. */
final class Program {
    /**
     * A layer with its input slots, of which the second may be {@link #NONE}, and its output's
     * size.
     */
    record Instruction(Layer layer, int in, int second, int size) {
        boolean isRelu() {
            return layer instanceof Layer.Activate(Activation.Rectifier(float slope, _))
                    && slope == 0;
        }
    }

    static final int NONE = -1;

    private final int batch;
    private final List<Instruction> steps = new ArrayList<>();

    /**
     * Instructions whose layer is made last, when all that follows has been folded into its
     * weights.
     */
    private final Map<Integer, Linear> unfinished = new HashMap<>();

    Program(int batch) {
        this.batch = batch;
    }

    Varying add(Layer layer, Varying in, int second, int[] shape) {
        steps.add(new Instruction(layer, in.slot(), second, Shapes.size(shape) / batch));
        return new Varying(shape, steps.size(), true);
    }

    Varying add(Linear linear, Varying in, int[] shape) {
        Varying out = add(new Layer.Activate(Activation.NONE), in, NONE, shape);
        unfinished.put(out.slot(), linear);
        return out;
    }

    /** Scales and shifts a tensor by values that repeat along it. */
    Varying addAffine(Varying in, float[] scale, float[] shift) {
        Linear linear = unfinished.get(in.slot());
        if (linear != null
                && in.exclusive()
                && linear.channels() % Math.max(scale.length, shift.length) == 0) {
            unfinished.put(in.slot(), linear.then(scale, shift));
            return in;
        }
        int[] sample = {Shapes.size(in.shape()) / batch};
        return add(
                new Layer.Affine(
                        ConstantFolder.generate(sample, i -> scale[i % scale.length]).values(),
                        ConstantFolder.generate(sample, i -> shift[i % shift.length]).values()),
                in,
                NONE,
                in.shape());
    }

    List<Instruction> finish() {
        unfinished.forEach((slot, linear) -> {
            Instruction step = steps.get(slot - 1);
            boolean afterRelu = step.in > 0 && steps.get(step.in - 1).isRelu();
            boolean beforeRelu = steps.stream().anyMatch(next -> next.in == slot && next.isRelu());
            steps.set(
                    slot - 1,
                    new Instruction(
                            linear.toLayer(afterRelu, beforeRelu), step.in, NONE, step.size));
        });
        return List.copyOf(steps);
    }
}
