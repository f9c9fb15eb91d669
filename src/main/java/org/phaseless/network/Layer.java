package org.phaseless.network;

import org.phaseless.math.Vectors;

/** One step of the Java engine. Each sample of a batch is an array of its own, channels last. */
interface Layer {
    /** The values around a layer. Only layers with two inputs read the second. */
    record Ports(float[][] in, float[][] second, float[][] out) {}

    void forward(Ports ports);

    /** Writes the gradient in the first or second input, given that in the output. */
    void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result);

    /** The multiplications in one sample's forward pass, where there are many. */
    default long multiplications() {
        return 0;
    }

    /** An activation function. */
    record Activate(Activation function) implements Layer {
        @Override
        public void forward(Ports ports) {
            for (int row = 0; row < ports.in.length; row++) {
                function.apply(ports.in[row], ports.out[row]);
            }
        }

        @Override
        public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
            for (int row = 0; row < result.length; row++) {
                function.pullBack(ports.in[row], ports.out[row], gradient[row], result[row]);
            }
        }
    }

    /** A constant scale and shift for each element. */
    record Affine(float[] scale, float[] shift) implements Layer {
        @Override
        public void forward(Ports ports) {
            for (int row = 0; row < ports.in.length; row++) {
                Vectors.copy(ports.in[row], ports.out[row]);
                Vectors.multiply(ports.out[row], scale);
                Vectors.add(ports.out[row], 1, shift);
            }
        }

        @Override
        public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
            for (int row = 0; row < result.length; row++) {
                Vectors.copy(gradient[row], result[row]);
                Vectors.multiply(result[row], scale);
            }
        }
    }

    /** The first input plus sign times the second, as in a residual block. */
    record Sum(float sign) implements Layer {
        @Override
        public void forward(Ports ports) {
            for (int row = 0; row < ports.in.length; row++) {
                Vectors.copy(ports.in[row], ports.out[row]);
                Vectors.add(ports.out[row], sign, ports.second[row]);
            }
        }

        @Override
        public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
            for (int row = 0; row < result.length; row++) {
                Vectors.copy(gradient[row], result[row]);
                Vectors.scale(result[row], toSecond ? sign : 1);
            }
        }
    }

    /** The product of two inputs, as in swish. */
    record Product() implements Layer {
        @Override
        public void forward(Ports ports) {
            multiply(ports.in, ports.second, ports.out);
        }

        @Override
        public void backward(Ports ports, float[][] gradient, boolean toSecond, float[][] result) {
            multiply(gradient, toSecond ? ports.in : ports.second, result);
        }

        private static void multiply(float[][] a, float[][] b, float[][] result) {
            for (int row = 0; row < result.length; row++) {
                Vectors.copy(a[row], result[row]);
                Vectors.multiply(result[row], b[row]);
            }
        }
    }
}
