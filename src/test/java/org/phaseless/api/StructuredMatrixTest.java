package org.phaseless.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.math.Vectors;

/** Matrices on which a wrong object can predict held-out measurements. */
class StructuredMatrixTest {
    private static final int ROWS = 160, COLUMNS = 16;

    private final NdArray truth = Fixtures.gaussian(true, 1, 4, 4);

    @ParameterizedTest
    @ValueSource(strings = {"", "method=taf", "prior=tv"})
    void halvesWhosePhasesAreNeverComparedAreNotCalledGood(String options) {
        NdArray matrix = matrix(i -> (i / COLUMNS % 2 == 0) == (i % COLUMNS < COLUMNS / 2));
        assertNotEquals(Verdict.GOOD, solve(matrix, options).report().worst().verdict());
    }

    @Test
    void realMatrixInDisguiseCannotTellAnObjectFromItsConjugate() {
        NdArray real = Fixtures.gaussian(false, 2, ROWS, 4, 4);
        Assessment result =
                solve(new NdArray(real.axes(), real.real(), real.real()), "").report().worst();
        assertEquals(Verdict.DOUBTFUL, result.verdict());
        assertTrue(result.reason().contains("fit as well"), result.reason());
    }

    @Test
    void bandedMatrixIsSolvedAndCalledGood() {
        Outcome outcome =
                solve(matrix(i -> Math.abs(i / COLUMNS % COLUMNS - i % COLUMNS) <= 1), "");
        assertEquals(0, Fixtures.errors(outcome.images().get("result"), truth, 1)[0], 1e-3);
        assertEquals(Verdict.GOOD, outcome.report().worst().verdict());
    }

    private static NdArray matrix(IntPredicate kept) {
        NdArray matrix = Fixtures.gaussian(true, 2, ROWS, 4, 4);
        float[] mask = Vectors.of(ROWS * COLUMNS, i -> kept.test(i) ? 1 : 0);
        return new NdArray(
                matrix.axes(),
                Vectors.product(matrix.real(), mask),
                Vectors.product(matrix.imaginary(), mask));
    }

    private Outcome solve(NdArray matrix, String options) {
        NdArray values = Fixtures.measure(truth, matrix);
        return Fixtures.run(
                "reconstruct",
                "instrument=matrix object=complex " + options,
                Map.of("input", values, "matrix", matrix));
    }
}
