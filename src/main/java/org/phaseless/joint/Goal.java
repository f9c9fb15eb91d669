package org.phaseless.joint;

import java.util.function.DoubleConsumer;
import org.phaseless.Monitor;
import org.phaseless.prior.ObjectKind;
import org.phaseless.prior.Prior;

/**
 * What the user asks of a joint fit.
 *
 * @param iterations the most L-BFGS steps in one stage
 * @param tolerance the residual that ends the fit
 * @param fixed whether the geometry stays as given
 * @param watch takes the share of the work that is done, and throws if the job is cancelled
 * @param viewer is offered the object at each step
 */
public record Goal(
        ObjectKind kind,
        Prior prior,
        int iterations,
        double tolerance,
        boolean fixed,
        DoubleConsumer watch,
        Monitor viewer) {
    /** Whether the object may be any complex image. */
    boolean isBare() {
        return kind == ObjectKind.COMPLEX && !prior.isSmoothing() && support().length == 0;
    }

    /**
     * For a quick trial fit, on other pixels or frames. A loose tolerance would let any trial win.
     */
    Goal plain() {
        return new Goal(
                kind,
                Prior.NONE,
                iterations,
                Math.min(tolerance, 1e-5),
                fixed,
                watch,
                Monitor.NONE);
    }

    Goal forPart(float[] support, DoubleConsumer partWatch) {
        return new Goal(
                kind, prior.within(support), iterations, tolerance, fixed, partWatch, viewer);
    }

    float[] support() {
        return prior.support();
    }

    void checkCancelled() {
        watch.accept(0);
    }
}
