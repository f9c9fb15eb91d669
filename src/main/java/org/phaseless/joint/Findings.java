package org.phaseless.joint;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * What a fit on an optical instrument found beside the object. Its parts are filled in as the fit
 * goes.
 */
public final class Findings {
    private final Map<String, Object> fitted = new LinkedHashMap<>();
    private final Map<String, NdArray> instrument = new LinkedHashMap<>();
    private final List<String> remarks = new ArrayList<>();
    private final List<String> doubts = new ArrayList<>();

    /** What was refined, for the report. */
    public Map<String, Object> fitted() {
        return fitted;
    }

    /** The refined instrument, as it is saved. */
    public Map<String, NdArray> instrument() {
        return instrument;
    }

    /** Sentences on what was assumed or corrected. */
    public List<String> remarks() {
        return remarks;
    }

    /** Sentences on why the result cannot be called good. */
    public List<String> doubts() {
        return doubts;
    }

    /** Notes numbers for the report and for the saved instrument. */
    void keep(String name, float[] values) {
        fitted.put(name, name.equals("defocus") ? (Object) values[0] : values);
        instrument.put(name, NdArray.of(values, values.length));
    }

    /** Notes pairs of numbers, for the saved instrument alone. */
    void keep(String name, float[][] columns) {
        instrument.put(
                name,
                NdArray.of(
                        Vectors.of(2 * columns[0].length, i -> columns[i % 2][i / 2]),
                        columns[0].length,
                        2));
    }

    void keep(String name, Plane image) {
        instrument.put(
                name,
                new NdArray(
                        Axis.ofPicture(image.grid().height(), image.grid().width()),
                        image.re(),
                        image.im()));
    }

    public void forget(String name) {
        fitted.remove(name);
        instrument.remove(name);
    }

    public void preferVariation() {
        fitted.put("prior", "tv");
        remarks.add(
                "Total variation predicts held-out measurements better than the learnt prior, which"
                        + " may not know this specimen, so this is its result.");
    }
}
