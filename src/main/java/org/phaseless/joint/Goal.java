package org.phaseless.joint;
import java.util.function.DoubleConsumer;
import org.phaseless.prior.ObjectKind;

/**
 * What the user asks of a joint fit.
 *
 * @param support 1 where the object is unknown, and 0 where it is empty; of no length if there is none
 * @param variation the factor on the usual weight of total variation; 0 for none
 * @param iterations the most L-BFGS steps in one stage
 * @param tolerance the residual that ends the fit
 * @param fixed whether the geometry stays as given
 * @param watch takes the share of the work that is done, and throws if the job is cancelled
 */
public record Goal(ObjectKind kind, float[] support, double variation, int iterations, double tolerance, boolean fixed, DoubleConsumer watch) {
    /** For a quick trial fit, on other pixels or frames. */
    Goal plain() { return new Goal(kind, new float[0], 0, iterations, tolerance, fixed, watch); }

    Goal forPart(float[] part, DoubleConsumer partWatch) { return new Goal(kind, part, variation, iterations, tolerance, fixed, partWatch); }

void checkCancelled() { watch.accept(0); }
}
