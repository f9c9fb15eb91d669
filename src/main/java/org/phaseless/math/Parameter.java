package org.phaseless.math;

import java.util.ArrayList;
import java.util.List;

/**
 * Values that are refined along with an object, such as distances or a pupil, and a loss's gradient
 * in them.
 */
public final class Parameter {
    /** How the values are laid out. */
    public enum Layout {
        /** A few numbers that all frames share. */
        SHARED,
        /** One number for each frame. */
        PER_FRAME,
        /** A complex image. */
        IMAGE
    }

    private final Layout layout;
    private final float[] values;
    private final float[] nominal;
    private final float[] gradient;
    private final double spread;
    private final List<float[]> gauges = new ArrayList<>();
    private boolean free;

    /** The spread is how far a value is expected to lie from where it starts. */
    public Parameter(Layout layout, float[] values, double spread) {
        this.layout = layout;
        this.values = values.clone();
        this.spread = spread;
        nominal = values.clone();
        gradient = new float[values.length];
    }

    /** Forbids changes along one direction, which the object could make up for. */
    public Parameter fixing(float[] direction) {
        gauges.add(direction.clone());
        return this;
    }

    /** Starts afresh from other values. */
    public void reset(float[] start) {
        Vectors.copy(start, values);
        Vectors.copy(start, nominal);
    }

    public Layout layout() {
        return layout;
    }

    public float[] values() {
        return values;
    }

    public float[] nominal() {
        return nominal;
    }

    public float[] gradient() {
        return gradient;
    }

    public double spread() {
        return spread;
    }

    /** The forbidden directions. */
    public List<float[]> gauges() {
        return gauges;
    }

    /** Whether a fit is moving it, and so needs its gradient. */
    public boolean isFree() {
        return free;
    }

    public void setFree(boolean moving) {
        free = moving;
    }
}
