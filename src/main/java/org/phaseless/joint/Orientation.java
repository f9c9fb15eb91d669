package org.phaseless.joint;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;

/** One of the eight ways in which a table's two columns can lie against a camera's axes. */
record Orientation(boolean swapped, int down, int right) {
    static final Orientation AS_GIVEN = new Orientation(false, 1, 1);

    /** A half turn gives the same frames of the conjugate object, unless the probe is known. */
    static List<Orientation> candidates(boolean withHalfTurns) {
        List<Orientation> four =
                List.of(
                        AS_GIVEN,
                        new Orientation(true, 1, 1),
                        new Orientation(false, 1, -1),
                        new Orientation(true, 1, -1));
        return withHalfTurns
                ? Stream.concat(four.stream(), four.stream().map(Orientation::turned)).toList()
                : four;
    }

    Orientation turned() {
        return new Orientation(swapped, -down, -right);
    }

    float[][] apply(float[][] columns) {
        float[][] moved = {columns[swapped ? 1 : 0].clone(), columns[swapped ? 0 : 1].clone()};
        Vectors.scale(moved[0], down);
        Vectors.scale(moved[1], right);
        return moved;
    }

    /** Reports a correction of the named table. */
    void report(String table, boolean signIsKnown, Findings findings) {
        if (equals(AS_GIVEN)) {
            return;
        }
        String change =
                Stream.of(
                                swapped ? "axes swapped" : "",
                                down < 0 ? "y reversed" : "",
                                right < 0 ? "x reversed" : "")
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(" and "));
        findings.fitted().put("orientation", change);
        findings.remarks()
                .add(
                        "The "
                                + table
                                + " fit far better with their "
                                + change
                                + ", and were corrected so.");
        if (!signIsKnown) {
            findings.doubts()
                    .add(
                            "With both axes reversed they fit as well, and give the opposite phase,"
                                    + " so correct the table.");
        }
    }
}
