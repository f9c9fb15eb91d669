package org.phaseless.method;

import org.phaseless.instrument.Sweep;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Lbfgs;
import org.phaseless.math.Noise;
import org.phaseless.math.Vectors;

/**
 * Finds how much of an object an instrument does not see, which no held-out measurement can vouch
 * for.
 */
final class RankProbe {
    private RankProbe() {}

    /**
     * Descends on |A x|^2 from a random unit x, which removes about rank / pixels of |x|^2. Returns
     * the norm that is left after so many steps, or 0 if it fell to the goal.
     */
    static double unseenShare(
            Problem problem, Sweep sweep, float[] used, double goal, int steps, Progress progress) {
        float[] x = Noise.white(problem.instrument().objectLength(), problem.random("probe", 0));
        Vectors.normalise(x);
        BlockLoss power = SpectralStart.quadratic(used);
        Kaczmarz quick = new Kaczmarz(sweep, x);
        for (int group = 0; group < sweep.groups(); group++) {
            progress.checkCancelled();
            quick.step(power, 1);
            if (Vectors.norm(x) <= goal) {
                return 0;
            }
        }
        Lbfgs search =
                new Lbfgs(
                        (at, gradient) -> sweep.gradient(at, power, gradient),
                        x,
                        1 / (Vectors.mean(problem.instrument().exposure(used)) + 1e-30));
        for (int step = 0; step < steps && Vectors.norm(x) > goal && search.step(); step++) {
            progress.checkCancelled();
        }
        return Vectors.norm(x) > goal ? Vectors.norm(x) : 0;
    }
}
