package org.phaseless.prior;
import org.phaseless.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an object beyond the kind of its values.
 *
 * @param support 1 where it may differ from an empty field, else 0; of no length if it may anywhere
 * @param variation the factor on the usual weight of total variation; 0 for none
 */
public record Prior(float[] support, double variation, @Nullable Generator generator) {
    public static final Prior NONE = new Prior(new float[0], 0, null);

    public boolean isNone() { return support.length == 0 && variation == 0 && generator == null; }

    /** Refuses what the named method would ignore. */
    public void requireNone(String method, boolean butSupport) {
        if (variation > 0 || generator != null || (support.length > 0 && !butSupport)) {
            throw new BadInputException("The method '%s' cannot use the option '%s'; leave that out, or take the method 'auto'.", method, variation > 0 || generator != null ? "prior" : "support");
        }
    }
}
