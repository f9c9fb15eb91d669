package org.phaseless.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.phaseless.Fixtures;
import org.phaseless.api.Outcome;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;

/**
 * Measurements of MNIST test digits. Digits below {@link #FIRST} are the only ones ever tuned on.
 */
final class DigitCases {
    private static final int FIRST = 1000;

    private final NdArray digits;

    DigitCases(Workbench bench) {
        digits = ArrayFiles.read(bench.data("mnist/t10k-images-idx3-ubyte.gz"));
    }

    /** An object, and the arrays that a reconstruction of it takes. */
    record Case(NdArray truth, int count, Map<String, NdArray> arrays) {
        Outcome solve(String options) {
            return Fixtures.run(
                    "reconstruct",
                    "instrument=" + (arrays.containsKey("masks") ? "coded " : "matrix ") + options,
                    arrays);
        }

        double[] errors(NdArray result) {
            return Fixtures.errors(result, truth, count);
        }

        double meanError(NdArray result) {
            return Arrays.stream(errors(result)).average().orElseThrow();
        }

        Case distorted(DoubleUnaryOperator distortion) {
            float[] y = arrays.get("input").real();
            for (int i = 0; i < y.length; i++) {
                y[i] = (float) distortion.applyAsDouble(y[i]);
            }
            return this;
        }
    }

    NdArray digits(int count) {
        return NdArray.of(
                Arrays.copyOfRange(digits.real(), FIRST * 784, (FIRST + count) * 784),
                count,
                28,
                28);
    }

    /** A real Gaussian matrix, and noise of 0.01 on the given response. */
    static Case measure(NdArray truth, int rows, String response) {
        return measure(
                truth,
                "instrument=matrix unit-norm=true noise=0.01 response="
                        + response
                        + " seed="
                        + (FIRST + rows)
                        + " rows="
                        + rows);
    }

    static Case measure(NdArray truth, String options) {
        return new Case(
                truth, truth.rank() == 3 ? truth.shape()[0] : 1, Fixtures.simulate(truth, options));
    }
}
