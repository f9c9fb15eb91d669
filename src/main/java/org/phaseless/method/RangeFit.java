package org.phaseless.method;

import java.util.ArrayList;
import java.util.List;
import org.phaseless.detector.Likelihood;
import org.phaseless.detector.Measurements;
import org.phaseless.math.Vectors;
import org.phaseless.prior.UnitImages;

/** The most probable images inside a generator's range, from several starts at once. */
final class RangeFit {
    private static final int STEPS = 40;
    private static final double RATE = 0.05;
    private static final double FLOOR = 0.005;

    private final float[][] latents;
    private final UnitImages images;
    private final FieldBatch fields;
    private final List<Likelihood> likelihoods = new ArrayList<>();
    private final Progress progress;

    RangeFit(LatentBank bank, List<float[]> starts, Measurements measurements, Progress progress) {
        this.progress = progress;
        latents = starts.stream().map(float[]::clone).toArray(float[][]::new);
        images = new UnitImages(bank.generator(), latents.length);
        fields = new FieldBatch(bank.problem().instrument(), latents.length);
        starts.forEach(_ -> likelihoods.add(new Likelihood(measurements)));
        descend(STEPS, RATE);
    }

    /** Goes on with all the measurements, in ever shorter steps, as Adam's own never settle. */
    void converge(Measurements all) {
        likelihoods.forEach(likelihood -> likelihood.use(all.used()));
        for (double rate = RATE / 2; rate > RATE / 50; rate /= 3) {
            descend(STEPS, rate);
        }
    }

    private void descend(int steps, double rate) {
        images.descend(
                latents,
                steps,
                rate,
                1,
                (x, gradient) -> {
                    progress.checkCancelled();
                    fields.derivative(
                            x,
                            (row, t, pull) -> {
                                likelihoods.get(row).learn(t, FLOOR, pull);
                                Vectors.scale(pull, -1);
                            },
                            gradient);
                });
    }

    /** The unit images, in the order of the starts. */
    float[][] images() {
        return images.of(latents);
    }

    float[][] amplitudes() {
        return fields.amplitudes(images());
    }

    /** The first image as the generator drew it. */
    float[] drawn() {
        return images.drawn(0);
    }
}
