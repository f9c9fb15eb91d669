package org.phaseless.network;

import org.phaseless.math.Exponential;
import org.phaseless.math.Step;
import org.phaseless.math.Vectors;

/** A function of each element, with its derivative. Input and output arrays must differ. */
public sealed interface Activation {
    Activation NONE = new Rectifier(1, Float.POSITIVE_INFINITY);
    Activation SIGMOID = new Logistic(1, 0, 1);
    Activation TANH = new Logistic(2, -1, 2);

    void apply(float[] x, float[] y);

    /** Writes the gradient in x, given x, y and the gradient in y. */
    void pullBack(float[] x, float[] y, float[] gradient, float[] result);

    /** ReLU, leaky ReLU and ReLU6: the given slope below zero, and no rise above the ceiling. */
    record Rectifier(float slope, float ceiling) implements Activation {
        @Override
        public void apply(float[] x, float[] y) {
            for (int i = 0; i < y.length; i++) {
                y[i] = x[i] * (slope + (1 - slope) * Step.of(x[i]));
            }
            for (int i = 0; ceiling < Float.MAX_VALUE && i < y.length; i++) {
                y[i] = Math.min(y[i], ceiling);
            }
        }

        @Override
        public void pullBack(float[] x, float[] y, float[] gradient, float[] result) {
            for (int i = 0; i < result.length; i++) {
                result[i] =
                        gradient[i]
                                * (slope + (1 - slope) * Step.of(x[i]))
                                * Step.of(ceiling - x[i]);
            }
        }
    }

    /** Sigmoid and tanh: low + span / (1 + exp(-steepness x)). */
    record Logistic(float steepness, float low, float span) implements Activation {
        /**
         * Slopes below this, a millionth of the steepest, are lost in the rounding of any sum that
         * has a steep one. As zeros, products skip them.
         */
        private static final float FLAT = 0x1p-22f;

        @Override
        public void apply(float[] x, float[] y) {
            Exponential.of(-steepness, x, y);
            for (int i = 0; i < y.length; i++) {
                y[i] = low + span / (1 + y[i]);
            }
        }

        @Override
        public void pullBack(float[] x, float[] y, float[] gradient, float[] result) {
            float high = low + span;
            float factor = steepness / span;
            for (int i = 0; i < result.length; i++) {
                float slope = (y[i] - low) * (high - y[i]) * factor;
                result[i] = gradient[i] * slope * Step.of(slope - FLAT);
            }
        }
    }

    /** ELU and SELU: scale x above zero, and scale alpha (exp(x) - 1) below. */
    record ExponentialLinear(float scale, float alpha) implements Activation {
        @Override
        public void apply(float[] x, float[] y) {
            Exponential.of(1, x, y);
            for (int i = 0; i < y.length; i++) {
                y[i] = scale * (Math.max(x[i], 0) + alpha * Math.min(y[i] - 1, 0));
            }
        }

        @Override
        public void pullBack(float[] x, float[] y, float[] gradient, float[] result) {
            for (int i = 0; i < y.length; i++) {
                result[i] = gradient[i] * (x[i] < 0 ? y[i] + scale * alpha : scale);
            }
        }
    }

    /** Returns log(1 + exp(x)). */
    record Softplus() implements Activation {
        @Override
        public void apply(float[] x, float[] y) {
            for (int i = 0; i < y.length; i++) {
                y[i] = (float) (Math.max(x[i], 0) + Math.log(1 + Math.exp(-Math.abs(x[i]))));
            }
        }

        @Override
        public void pullBack(float[] x, float[] y, float[] gradient, float[] result) {
            SIGMOID.apply(x, result);
            Vectors.multiply(result, gradient);
        }
    }
}
