package org.phaseless.method;

import java.util.List;
import org.phaseless.BadInputException;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Parallel;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.Prior;

/**
 * Thresholded Wirtinger flow for a sparse object and an unknown response. With r = y - mean y - u^2
 * + |x|^2, it descends on the mean of r^2, and zeroes the entries that are smaller than a step's
 * own noise.
 */
@Named(
        key = "mprs",
        summary =
                "MPRS (Yang and others, 2019): a thresholded spectral start and thresholded"
                    + " Wirtinger flow, for a sparse, real object and an unknown response. It needs"
                    + " a real field.")
public record Mprs(
        @Option(help = "Most steps", initial = "2000", min = 1, advanced = true) int iterations,
        @Option(help = "The step", initial = "0.005", min = 0, advanced = true) double stepSize,
        @Option(
                        help = "The threshold that picks the start's pixels",
                        initial = "0.5",
                        min = 0,
                        advanced = true)
                double gamma,
        @Option(help = "The threshold of each step", initial = "2", min = 0, advanced = true)
                double kappa)
        implements Method {
    @Override
    public void checkApplies(Problem problem) {
        problem.search().refuse("'mprs'", true);
        if (problem.instrument().hasComplexField()
                || problem.prior().variation()
                || problem.prior().learnt() != null
                || problem.prior().support().length > 0) {
            throw new BadInputException(
                    "The method 'mprs' needs a real matrix and a real object, and takes no prior"
                            + " but 'sparse'.");
        }
    }

    @Override
    public List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress) {
        HoldOut holdOut = new HoldOut(problem);
        Problem sparse = problem.with(new Prior(new float[0], false, true, 1, null));
        return Parallel.map(
                images,
                image ->
                        Descent.checked(
                                sparse,
                                holdOut.split(image, 0.05),
                                progress.part(1.0 / images.size()),
                                (used, part, _) -> fit(problem, image.values(), used, part)));
    }

    private float[] fit(Problem problem, float[] values, float[] used, Progress progress) {
        Quadratics system = new Quadratics(problem, used, used);
        double m = Vectors.dot(used, used);
        double mean = Vectors.dot(values, used) / m;
        float[] y = Vectors.of(values.length, i -> used[i] * (values[i] - mean));
        Vectors.scale(y, Math.sqrt(m) / Vectors.norm(y));
        double logarithm = Math.log(m * problem.instrument().pixels());
        float[] x = start(problem, system, y, gamma * Math.sqrt(logarithm / m));
        for (int step = 0; step < iterations && Vectors.isFinite(x); step++) {
            progress.reach((step + 1.0) / iterations);
            float[] u = system.fields(x);
            double square = Vectors.dot(x, x);
            float[] r = Vectors.of(y.length, i -> used[i] * (y[i] - u[i] * u[i] + square));
            float[] weighted = Vectors.product(r, u);
            double threshold = stepSize * kappa * Math.sqrt(logarithm) * Vectors.norm(weighted) / m;
            Vectors.combine(
                    x,
                    1 - 4 * stepSize * Vectors.dot(r, used) / m,
                    4 * stepSize,
                    system.back(weighted));
            for (int j = 0; j < x.length; j++) {
                x[j] = Math.abs(x[j]) < threshold ? 0 : x[j];
            }
        }
        return x;
    }

    /**
     * The eigenvector of A* Y A, on the pixels whose diagonal stands out, of the largest eigenvalue
     * of either sign. It turns y to make that positive.
     */
    private static float[] start(Problem problem, Quadratics system, float[] y, double level) {
        float[] diagonal =
                Vectors.moduli(
                        problem.instrument().exposure(y), new float[problem.instrument().pixels()]);
        Vectors.scale(diagonal, 1 / Vectors.mean(problem.instrument().exposure(system.used())));
        double least = Math.min(level, Quantiles.of(diagonal).at(1));
        float[] chosen = Vectors.of(diagonal.length, j -> diagonal[j] >= least ? 1 : 0);
        float[] x = Vectors.product(diagonal, chosen);
        double eigenvalue = 0;
        for (int step = 0; step < 100; step++) {
            Vectors.normalise(x);
            float[] next =
                    Vectors.product(system.back(Vectors.product(system.fields(x), y)), chosen);
            eigenvalue = Vectors.dot(x, next);
            x = next;
        }
        Vectors.scale(x, Math.sqrt(Math.abs(eigenvalue) / 2) / (Vectors.norm(x) + 1e-30));
        Vectors.scale(y, eigenvalue < 0 ? -1 : 1);
        return x;
    }
}
