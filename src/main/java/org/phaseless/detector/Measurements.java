package org.phaseless.detector;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * One image's recorded values.
 *
 * @param values amplitudes if the response is known, else as recorded; zero where not measured
 * @param used 1 for each value that may be fitted, else 0
 * @param saturated the values that are only lower bounds
 */
public record Measurements(float[] values, float[] used, boolean knownResponse, BitSet saturated) {
    /**
     * Takes over the recorded values. Those that are not finite, or whose mask is zero, are unused.
     */
    public static Measurements of(
            float[] recorded, float @Nullable [] mask, Response response, BitSet saturated) {
        float[] used = new float[recorded.length];
        Parallel.forStretches(
                used.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        if (Float.isFinite(recorded[i])
                                && (mask == null || Math.abs(mask[i]) > 0)) {
                            used[i] = 1;
                        } else {
                            recorded[i] = 0;
                        }
                    }
                });
        return new Measurements(response.amplitudes(recorded), used, response.isKnown(), saturated);
    }

    public int size() {
        return values.length;
    }

    public int usedCount() {
        return (int) Math.round(Vectors.dot(used, used));
    }

    /** Whether the used values differ at all. */
    public boolean isInformative() {
        return Quantiles.differ(values, used);
    }

    /** The same values, of which only those marked may be fitted. */
    public Measurements using(float[] marked) {
        return new Measurements(values, marked, knownResponse, saturated);
    }

    /** The amplitudes that the values would be if they were distributed like the reference. */
    public float[] ranked(Quantiles reference, boolean rising) {
        Quantiles own = Quantiles.of(values, used);
        float[] amplitudes = new float[values.length];
        Parallel.forStretches(
                values.length,
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        double rank = own.rank(values[i]);
                        amplitudes[i] = (float) reference.at(rising ? rank : 1 - rank);
                    }
                });
        return amplitudes;
    }

    /** The measurements at the given indices. */
    public Measurements select(int[] indices) {
        return new Measurements(
                Vectors.select(values, indices),
                Vectors.select(used, indices),
                knownResponse,
                new BitSet());
    }
}
