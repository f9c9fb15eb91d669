package org.phaseless.image;

import java.util.Map;

/**
 * What is known of an array beyond its values and axes.
 *
 * @param ceiling the largest value of the integer type that it was stored in; 0 for another type
 * @param unit of its values; empty if there is none
 * @param companions arrays that go with it, by name: a table's columns, a CXI file's geometry, a
 *     result's phase
 * @param note for a TIFF to carry, as ImageJ's Show Info has it
 */
public record Details(float ceiling, String unit, Map<String, NdArray> companions, String note) {
    public Details(float ceiling, String unit, Map<String, NdArray> companions) {
        this(ceiling, unit, companions, "");
    }

    public Details noting(String text) {
        return new Details(ceiling, unit, companions, text);
    }

    public static final Details NONE = new Details(0, "", Map.of());

    /** The companion of a complex array that is its unwrapped phase. */
    public static final String PHASE = "phase";

    public static final String RADIANS = "rad";

    public static Details ofIntegers(int bits, boolean signed) {
        return new Details((float) (Math.pow(2, signed ? bits - 1 : bits) - 1), "", Map.of());
    }

    public static Details with(Map<String, NdArray> companions) {
        return new Details(0, "", companions);
    }
}
