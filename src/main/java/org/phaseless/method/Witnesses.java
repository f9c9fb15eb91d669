package org.phaseless.method;

import java.util.List;
import java.util.Objects;
import org.phaseless.detector.Measurements;
import org.phaseless.joint.Findings;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Generator;

/**
 * For a published method with a generator: a separate, quick fit of each image that leaves some
 * measurements out.
 */
final class Witnesses {
    private final Problem problem;
    private final List<Measurements> images;
    private final List<Estimate> fits;

    Witnesses(Problem problem, List<Measurements> images, Progress progress) {
        this.problem = problem;
        this.images = images;
        if (problem.search().checks()) {
            HoldOut holdOut = new HoldOut(problem);
            LatentBank bank = new LatentBank(problem, generator(), progress);
            fits =
                    Parallel.map(
                            images,
                            image ->
                                    bank.qualify(
                                            GenerativeSolver.witness(
                                                    bank, holdOut, image, progress)));
        } else {
            fits = List.of();
        }
        progress.part(0.05).reach(1);
    }

    Generator generator() {
        return Objects.requireNonNull(problem.generator());
    }

    /**
     * -1 if the values fall as the intensity rises. The methods then run on -y, as the footnote of
     * their paper says.
     */
    int sign(int index) {
        if (fits.isEmpty() || images.get(index).knownResponse()) {
            return 1;
        }
        Measurements image = images.get(index);
        float[] t = problem.instrument().amplitudes(fits.get(index).x());
        double mean = Vectors.dot(image.values(), image.used()) / image.usedCount();
        return Vectors.dot(
                                Vectors.product(t, t),
                                Vectors.of(
                                        t.length,
                                        i -> image.used()[i] * (image.values()[i] - mean)))
                        < 0
                ? -1
                : 1;
    }

    Estimate judge(int index, float[] x) {
        if (fits.isEmpty() || !Vectors.isFinite(x)) {
            return Estimate.unchecked(x, new Findings());
        }
        Estimate witness = fits.get(index);
        return new Estimate(
                x,
                witness.check(),
                Vectors.directionError(x, witness.x(), false),
                witness.ambiguity());
    }
}
