package org.phaseless.joint;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.phaseless.instrument.ProbeScan;
import org.phaseless.math.Noise;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Passes of stochastic gradient descent on a scan. They find the object and the probe roughly, in
 * far fewer passes than L-BFGS does.
 */
final class Batches {
    private static final double COOLING = 0.65;

    /** They end once a pass leaves more than this share of the residual. */
    private static final double STALL = 0.995;

    private final JointFit fit;
    private final ProbeScan scan;
    private final Plane x;
    private double rate = 2.2;

    /** Rounds the positions. */
    Batches(JointFit fit) {
        this.fit = fit;
        scan = (ProbeScan) fit.optics();
        scan.roundPositions();
        x = fit.specimen().draw().copy();
    }

    /** Gives the positions their fractions back. */
    void finish() {
        scan.positions().forEach(axis -> Vectors.copy(axis.nominal(), axis.values()));
    }

    /** They know no constraint and no prior. */
    static boolean suit(Goal goal) {
        return goal.isBare() && !goal.fixed();
    }

    /** Returns whether the residual fell to the tolerance. */
    boolean descend(int passes) {
        double last = Double.POSITIVE_INFINITY;
        for (int pass = 0; pass < passes; pass++) {
            double residual = pass(fit.frames());
            // Frames were met on the way, so the end of the pass is about half a pass further.
            boolean reached =
                    residual - (pass > 1 ? Math.max(0, last - residual) / 2 : 0)
                            <= fit.goal().tolerance();
            if (reached || (pass > 3 && !(residual < STALL * last))) {
                return reached;
            }
            last = residual;
            rate *= COOLING;
        }
        return false;
    }

    /** Returns the residual that the frames had when their turn came. */
    double pass(int[] frames) {
        fit.goal().checkCancelled();
        // Neighbours in a batch would add little to each other.
        int[] order =
                Arrays.stream(
                                Vectors.order(
                                        Noise.gaussian(
                                                new float[frames.length],
                                                new SplittableRandom(
                                                        Double.doubleToLongBits(rate)))))
                        .map(i -> frames[i])
                        .toArray();
        double loss = scan.descend(x, order, fit.camera(), rate);
        fit.setSpecimen(new Specimen(Specimen.Form.CARTESIAN, x.copy()));
        return Math.sqrt(
                2
                        * loss
                        / Arrays.stream(frames)
                                .mapToObj(fit.camera()::amplitudes)
                                .mapToDouble(b -> Vectors.dot(b, b))
                                .sum());
    }
}
