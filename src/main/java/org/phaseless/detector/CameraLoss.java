package org.phaseless.detector;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.phaseless.math.Exponential;
import org.phaseless.math.FrameLoss;
import org.phaseless.math.Logarithm;
import org.phaseless.math.Parallel;
import org.phaseless.math.Parameter;
import org.phaseless.math.Vectors;

/**
 * The amplitude loss of frames, sum (T - b)^2 / 2, through a camera with a brightness for each
 * frame, an offset and a {@link CameraCurve}. The amplitude b is the recorded value to the power 1
 * / (2 gamma), where photon noise is the same everywhere, and T is the model's value to that power.
 * A saturated value counts only if the model is darker.
 */
public final class CameraLoss implements FrameLoss {
    private static final float DARKEST = 1e-10f;

    /** Spare random signs. A stretch from a random place serves as a frame's. */
    private static final int SPARE_SIGNS = 4099;

    private final Frames frames;
    private final double unit;
    private final float[][] amplitudes;
    private final float[][] weights;
    private final Parameter brightness;
    private final Parameter floor = new Parameter(Parameter.Layout.SHARED, new float[1], 3);
    private final Parameter shape = new Parameter(Parameter.Layout.SHARED, new float[2], 0.5);
    private final float[] ones;
    private final float[] signs;

    /** Each frame's share of the gradient in the floor and the shape. */
    private final double[][] shares;

    private CameraCurve.Kind kind = CameraCurve.Kind.INTENSITY;
    private double exponent;
    private float photon;

    /** The unit is a recorded value that the curve takes as 1. */
    public CameraLoss(Frames frames, double unit, CameraCurve curve) {
        this.frames = frames;
        this.unit = unit;
        amplitudes = new float[frames.count()][frames.grid().size()];
        weights = frames.weights().clone();
        brightness = new Parameter(Parameter.Layout.PER_FRAME, new float[frames.count()], 0.2);
        ones = Vectors.filled(frames.grid().size(), 1);
        SplittableRandom random = new SplittableRandom(0);
        signs = Vectors.of(ones.length + SPARE_SIGNS, _ -> random.nextBoolean() ? 1 : -1);
        shares = new double[frames.count()][3];
        setCurve(curve);
    }

    public Frames frames() {
        return frames;
    }

    public double unit() {
        return unit;
    }

    /** The logarithm of each frame's brightness. */
    public Parameter brightness() {
        return brightness;
    }

    /** The logarithm of the curve's offset. */
    public Parameter floor() {
        return floor;
    }

    /** The logarithm of a learnt curve's gamma, and its bend. */
    public Parameter shape() {
        return shape;
    }

    private float offset() {
        return (float) Math.max(0, Math.exp(floor.values()[0]) - 1.001 * DARKEST);
    }

    public CameraCurve curve() {
        return new CameraCurve(
                kind,
                kind == CameraCurve.Kind.LEARNT ? Math.exp(shape.values()[0]) : 0.5 / exponent,
                shape.values()[1],
                offset());
    }

    /** Takes a curve, and compares amplitudes as it has them from now on. */
    public void setCurve(CameraCurve curve) {
        kind = curve.kind();
        floor.reset(new float[] {(float) Math.log(curve.offset() + DARKEST)});
        shape.reset(new float[] {(float) Math.log(curve.gamma()), (float) curve.bend()});
        double power = 0.5 / Math.clamp(curve.gamma(), 0.15, 4);
        if (power != exponent) {
            exponent = power;
            Parallel.forEach(
                    amplitudes.length, j -> toAmplitudes(frames.values()[j], amplitudes[j]));
        }
    }

    private void toAmplitudes(float[] values, float[] out) {
        float perUnit = (float) (1 / unit);
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.max(values[i] * perUnit, 0);
        }
        for (int i = 0; exponent == 0.5 && i < out.length; i++) {
            out[i] = (float) Math.sqrt(out[i]);
        }
        if (exponent != 0.5 && exponent != 1) {
            float[] logarithms = new float[out.length];
            Logarithm.of(out, logarithms);
            Exponential.of((float) exponent, logarithms, out);
        }
    }

    /** The power that takes a recorded value, in the unit, to an amplitude. */
    public double exponent() {
        return exponent;
    }

    public float[] amplitudes(int frame) {
        return amplitudes[frame];
    }

    /** The weights of the pixels that are fitted, as {@link Frames} has them. */
    public float[] weights(int frame) {
        return weights[frame];
    }

    public void setWeights(int frame, float[] fitted) {
        weights[frame] = fitted;
    }

    /** Returns the model's amplitudes T, in the first scratch array. */
    public float[] predict(int frame, float[] intensity, float[][] scratch) {
        float gain = (float) Math.exp(brightness.values()[frame]);
        float offset = offset();
        float[] t = scratch[0];
        if (kind != CameraCurve.Kind.LEARNT) {
            for (int i = 0; i < t.length; i++) {
                t[i] = (float) Math.sqrt(gain * intensity[i] + (offset + DARKEST));
            }
            return t;
        }
        float[] logarithm = scratch[2];
        float[] s = scratch[3];
        float[] y = scratch[4];
        float bend = shape.values()[1];
        for (int i = 0; i < t.length; i++) {
            t[i] = gain * intensity[i] + DARKEST;
        }
        Logarithm.of(t, logarithm);
        Exponential.of((float) Math.exp(shape.values()[0]), logarithm, s);
        for (int i = 0; i < t.length; i++) {
            y[i] = offset + s[i] / Math.max(0.2f, 1 + bend * s[i]);
        }
        Logarithm.of(y, scratch[1]);
        Exponential.of((float) exponent, scratch[1], t);
        return t;
    }

    @Override
    public double apply(int frame, float[] intensity, float[][] scratch) {
        double loss = compare(frame, intensity, scratch);
        pullBack(frame, intensity, scratch);
        return loss;
    }

    /** Returns the loss, and leaves the residuals in the second scratch array. */
    private double compare(int frame, float[] intensity, float[][] scratch) {
        float[] t = predict(frame, intensity, scratch);
        float[] b = amplitudes[frame];
        float[] w = weights[frame];
        float[] r = scratch[1];
        for (int i = 0; i < r.length; i++) {
            float miss = t[i] - b[i];
            r[i] = w[i] * (w[i] * miss + 0.25f * (1 - w[i]) * (miss + Math.abs(miss)));
        }
        return photon > 0 && kind != CameraCurve.Kind.LEARNT
                ? counted(t, b, r, scratch)
                : Vectors.dot(r, r) / 2;
    }

    /**
     * Poisson's deviance over 4, which is the same loss where there are many photons. One more on
     * both sides bounds it.
     */
    private double counted(float[] t, float[] b, float[] r, float[][] scratch) {
        float[] excess = scratch[2], ratio = scratch[3], logarithm = scratch[4];
        for (int i = 0; i < r.length; i++) {
            excess[i] = r[i] * (t[i] + b[i]);
            ratio[i] = 1 + excess[i] / (b[i] * b[i] + photon);
        }
        Logarithm.of(ratio, logarithm);
        for (int i = 0; i < r.length; i++) {
            float count = b[i] * b[i] + photon;
            r[i] = 0.5f * t[i] * excess[i] / (t[i] * t[i] + photon);
            ratio[i] = count * (ratio[i] - 1 - logarithm[i]);
        }
        return Vectors.dot(ratio, ones) / 4;
    }

    /** The intensity of one photon, if the loss is to count them; else 0. */
    public double photon() {
        return photon;
    }

    /**
     * With thousands of photons in a pixel nothing is gained, and the logarithm would lose its
     * digits.
     */
    public void setPhoton(double intensity) {
        photon = intensity > 1e-3 ? (float) intensity : 0;
    }

    /**
     * This loss with the gradient of random residuals of size 1, whose square is on average the
     * curvature.
     */
    public FrameLoss probe(int index) {
        return (frame, intensity, scratch) -> {
            double loss = compare(frame, intensity, scratch);
            int from = new SplittableRandom(((long) index << 32) + frame).nextInt(SPARE_SIGNS);
            System.arraycopy(signs, from, scratch[1], 0, intensity.length);
            Vectors.multiply(scratch[1], weights[frame]);
            pullBack(frame, intensity, scratch);
            return loss;
        };
    }

    /**
     * Takes the derivative in T, in the second scratch array, to those in the intensity and the
     * camera.
     */
    private void pullBack(int frame, float[] intensity, float[][] scratch) {
        float gain = (float) Math.exp(brightness.values()[frame]);
        float[] t = scratch[0];
        float[] r = scratch[1];
        if (kind == CameraCurve.Kind.LEARNT) {
            throughCurve(frame, gain, intensity, scratch);
        } else {
            for (int i = 0; i < r.length; i++) {
                r[i] = gain * r[i] / t[i];
            }
            shares[frame][0] = floor.isFree() ? offset() * Vectors.dot(r, ones) / gain / 2 : 0;
        }
        brightness.gradient()[frame] =
                brightness.isFree() ? (float) Vectors.dot(r, intensity) / 2 : 0;
        Vectors.copy(r, intensity);
    }

    private void throughCurve(int frame, float gain, float[] intensity, float[][] scratch) {
        float[] t = scratch[0];
        float[] r = scratch[1];
        float[] s = scratch[3];
        float[] y = scratch[4];
        float power = (float) exponent;
        float gamma = (float) Math.exp(shape.values()[0]);
        float bend = shape.values()[1];
        for (int i = 0; i < r.length; i++) {
            r[i] *= power * t[i] / y[i];
        }
        shares[frame][0] = offset() * Vectors.dot(r, ones);
        for (int i = 0; i < r.length; i++) {
            float denominator = Math.max(0.2f, 1 + bend * s[i]);
            r[i] *= s[i] / (denominator * denominator);
        }
        shares[frame][1] = gamma * Vectors.dot(r, scratch[2]);
        shares[frame][2] = -Vectors.dot(r, s);
        float factor = 2 * gamma * gain;
        for (int i = 0; i < r.length; i++) {
            r[i] *= factor / (gain * intensity[i] + DARKEST);
        }
    }

    /** Adds up the gradients in the floor and the shape, after a sweep over these frames. */
    public void collect(int[] swept) {
        IntToDoubleFunction total = k -> Arrays.stream(swept).mapToDouble(j -> shares[j][k]).sum();
        floor.gradient()[0] = (float) total.applyAsDouble(0);
        shape.gradient()[0] = (float) total.applyAsDouble(1);
        shape.gradient()[1] = (float) total.applyAsDouble(2);
    }
}
