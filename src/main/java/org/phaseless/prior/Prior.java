package org.phaseless.prior;

import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;

/**
 * What is known of an object beyond the kind of its values.
 *
 * @param support 1 where it may differ from an empty field, else 0; of no length if it may anywhere
 * @param variation whether it has little total variation
 * @param sparse whether most of its pixels are empty
 * @param weight a factor on the weight that the noise calls for
 */
public record Prior(
        float[] support,
        boolean variation,
        boolean sparse,
        double weight,
        @Nullable LearntPrior learnt) {
    public static final Prior NONE = new Prior(new float[0], false, false, 1, null);

    public @Nullable Generator generator() {
        return learnt instanceof Generator generator ? generator : null;
    }

    /** Whether it has a weight, to be chosen from the noise. */
    public boolean isSmoothing() {
        return variation || sparse || learnt != null;
    }

    public boolean isNone() {
        return support.length == 0 && !isSmoothing();
    }

    public Prior within(float[] other) {
        return new Prior(other, variation, sparse, weight, learnt);
    }

    /** Refuses what the named method would ignore. */
    public void requireNone(String method, boolean butSupport) {
        if (isSmoothing() || (support.length > 0 && !butSupport)) {
            throw new BadInputException(
                    "The method '%s' cannot use the option '%s'; leave that out, or take the method"
                            + " 'auto'.",
                    method, isSmoothing() ? "prior" : "support");
        }
    }
}
