package org.phaseless.detector;

/**
 * Where some amplitudes lie, so that knots and tolerances can follow them whatever the instrument's
 * scale. For the moduli of N(0, 1) draws the origin is 0 and the unit 1.
 */
record Spread(float origin, float unit) {
    /** The mean absolute deviation of those moduli. */
    private static final float DEVIATION = 0.4826f;

    static Spread of(float[] amplitudes, float[] used) {
        float count = 1e-9f;
        float sum = 0;
        for (int i = 0; i < amplitudes.length; i++) {
            count += used[i];
            sum += used[i] * amplitudes[i];
        }
        float mean = sum / count;
        float deviation = 0;
        for (int i = 0; i < amplitudes.length; i++) {
            deviation += used[i] * Math.abs(amplitudes[i] - mean);
        }
        float unit = deviation / count / DEVIATION + 1e-6f * mean + 1e-30f;
        return new Spread(Math.max(0, mean - 2.5f * unit), unit);
    }
}
