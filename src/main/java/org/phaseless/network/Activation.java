package org.phaseless.network;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.SPECIES;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import org.phaseless.math.Exponential;
import org.phaseless.math.Simd;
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
            int i = 0;
            for (; Simd.FUSED && i <= x.length - Simd.LANES; i += Simd.LANES) {
                FloatVector v = fromArray(SPECIES, x, i);
                v.blend(v.mul(slope), v.lt(0))
                        .blend(ceiling, v.compare(VectorOperators.GT, ceiling))
                        .intoArray(y, i);
            }
            for (; i < x.length; i++) {
                y[i] = x[i] < 0 ? x[i] * slope : Math.min(x[i], ceiling);
            }
        }

        @Override
        public void pullBack(float[] x, float[] y, float[] gradient, float[] result) {
            int i = 0;
            for (; Simd.FUSED && i <= x.length - Simd.LANES; i += Simd.LANES) {
                FloatVector v = fromArray(SPECIES, x, i);
                FloatVector g = fromArray(SPECIES, gradient, i);
                g.blend(g.mul(slope), v.compare(VectorOperators.LE, 0))
                        .blend(0f, v.compare(VectorOperators.GE, ceiling))
                        .intoArray(result, i);
            }
            for (; i < x.length; i++) {
                result[i] = x[i] <= 0 ? gradient[i] * slope : x[i] < ceiling ? gradient[i] : 0;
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
            int i = 0;
            for (; Simd.FUSED && i <= x.length - Simd.LANES; i += Simd.LANES) {
                FloatVector v = fromArray(SPECIES, y, i);
                FloatVector slope = v.sub(low).mul(broadcast(SPECIES, high).sub(v)).mul(factor);
                slope.blend(0f, slope.lt(FLAT))
                        .mul(fromArray(SPECIES, gradient, i))
                        .intoArray(result, i);
            }
            for (; i < x.length; i++) {
                float slope = (y[i] - low) * (high - y[i]) * factor;
                result[i] = slope < FLAT ? 0 : slope * gradient[i];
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
