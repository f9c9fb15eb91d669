package org.phaseless.detector;

/** What the recorded values are. */
public enum Response {
    /** An unknown function of the amplitude, learnt from the data. */
    AUTO,
    INTENSITY,
    AMPLITUDE;

    public boolean isKnown() {
        return this != AUTO;
    }

    /** The amplitudes that the values stand for. An unknown response leaves them as they are. */
    public float[] amplitudes(float[] values) {
        if (this != INTENSITY) {
            return values;
        }
        float[] amplitudes = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            amplitudes[i] = (float) Math.sqrt(Math.max(values[i], 0));
        }
        return amplitudes;
    }
}
