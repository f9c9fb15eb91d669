package org.phaseless.joint;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.BadInputException;
import org.phaseless.detector.CameraLoss;
import org.phaseless.detector.Frames;
import org.phaseless.instrument.HeldFrames;
import org.phaseless.instrument.Microscope;
import org.phaseless.instrument.ProbeScan;
import org.phaseless.math.Grid;
import org.phaseless.math.Parallel;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * Starts ptychography. Trial fits of the middle of the scan find how the positions lie and, if no
 * probe is given, how far from focus it is.
 */
final class ProbeStart implements Start {
    private static final int TRIAL_FRAMES = 36;

    private static final int STEPS = 12;

    /** A given probe is rough if freeing it leaves less than this share of a trial's residual. */
    private static final double ROUGH = 0.75;

    private record Trial(Orientation orientation, Plane probe, double residual) {}

    private final Microscope.Ptycho ptycho;
    private final CameraLoss camera;
    private final Goal goal;
    private final Grid frame;
    private final boolean trueScale;
    private Orientation orientation = Orientation.AS_GIVEN;

    /** Whether the probe must move with the object. */
    private boolean rough;

    /** With a true scale, the probe ends with the energy that it was given with. */
    ProbeStart(Microscope.Ptycho ptycho, CameraLoss camera, Goal goal, boolean trueScale) {
        this.ptycho = ptycho;
        this.camera = camera;
        this.goal = goal;
        this.trueScale = trueScale;
        rough = ptycho.probe() == null;
        frame = ptycho.recording().frame();
    }

    @Override
    public JointFit trial(int[] heldOut) {
        int[] order =
                Arrays.stream(HeldFrames.fromCentre(ptycho.positions()))
                        .filter(j -> Arrays.binarySearch(heldOut, j) < 0)
                        .toArray();
        int[] inner = Arrays.copyOf(order, Math.min(TRIAL_FRAMES, order.length));
        Frames frames = camera.frames().select(inner);
        float[][] near = {
            Vectors.select(ptycho.positions()[0], inner),
            Vectors.select(ptycho.positions()[1], inner)
        };
        List<Trial> trials = candidates(frames, near);
        Trial best = trials.size() == 1 ? trials.getFirst() : search(trials, frames, near);
        orientation = best.orientation;
        JointFit fit = small(best, frames, near);
        fit.setSpecimen(fit.specimen().released());
        return fit;
    }

    @Override
    public JointFit begin(JointFit trial, int[] heldOut) {
        // The trial's probe has suited itself to few frames, so the fit starts again from the one
        // that won.
        Parameter tried = ((ProbeScan) trial.optics()).probe();
        rough |=
                !goal.fixed()
                        && (!Arrays.equals(tried.values(), tried.nominal())
                                || trial.converge(List.of(), STEPS, 0.01) * ROUGH
                                        > trial.step(List.of(tried), STEPS));
        JointFit fit = whole(Plane.of(frame, tried.nominal()), heldOut);
        if (rough && ptycho.probe() != null && Batches.suit(goal)) {
            Batches batches = new Batches(fit);
            batches.descend(STEPS / 2);
            batches.finish();
            return fit;
        }
        fit.step(List.of(), STEPS / 2);
        fit.step(essential(fit), STEPS);
        return fit;
    }

    @Override
    public Optional<Glance> glance(int[] heldOut) {
        Plane probe = ptycho.probe();
        if (probe == null) {
            return Optional.empty();
        }
        JointFit fit = whole(probe.copy(), heldOut);
        Batches batches = new Batches(fit);
        if (!batches.descend(20)) {
            return Optional.empty();
        }
        Score check = Score.of(fit, heldOut, camera::weights);
        batches.pass(heldOut);
        return Optional.of(new Glance(fit, check));
    }

    private JointFit whole(Plane probe, int[] heldOut) {
        JointFit fit = fit(orientation.apply(ptycho.positions()), matched(probe), camera, goal);
        fit.setFrames(Holdout.others(camera.frames().count(), heldOut));
        return fit;
    }

    private JointFit fit(float[][] positions, Plane probe, CameraLoss loss, Goal aim) {
        ProbeScan optics = ProbeScan.of(ptycho.recording(), positions, probe);
        if (aim.support().length > 0 && aim.support().length != optics.view().size().size()) {
            throw new BadInputException(
                    "The positions fit only with their axes swapped, and the support then does not"
                            + " fit the object; correct them.");
        }
        return new JointFit(
                optics,
                loss,
                new Specimen(Specimen.formOf(goal.kind()), new Plane(optics.grid()).fill(1)),
                aim);
    }

    private List<Trial> candidates(Frames frames, float[][] near) {
        List<Orientation> lies =
                goal.fixed() || ptycho.calibrated()
                        ? List.of(Orientation.AS_GIVEN)
                        : Orientation.candidates(isSignKnown());
        float[] mean = Score.meanPattern(camera);
        float[] modulus =
                Vectors.of(
                        mean.length,
                        i -> Math.sqrt(Math.max(0, mean[i] * mean[i] - camera.curve().offset())));
        Plane known =
                ptycho.probe() != null || ptycho.recording().fresnel() == 0
                        ? ptycho.probe()
                        : new Plane(frame)
                                .setConjugateProduct(
                                        Plane.of(frame, modulus).forward(),
                                        ProbeScan.fresnel(frame, ptycho.recording().fresnel()))
                                .backward();
        if (known != null) {
            return lies.stream().map(lie -> new Trial(lie, matched(known.copy()), 0)).toList();
        }
        ProbeGuesses guesses =
                new ProbeGuesses(
                        ptycho.recording(),
                        modulus,
                        new CameraLoss(frames, camera.unit(), camera.curve()),
                        near);
        return lies.stream()
                .flatMap(lie ->
                        Stream.of(
                                        List.of(guesses.tracked(lie.apply(near))),
                                        guesses.compact(),
                                        lie.equals(Orientation.AS_GIVEN)
                                                ? guesses.others()
                                                : List.<Plane>of())
                                .flatMap(List::stream)
                                .map(probe -> new Trial(lie, matched(probe), 0)))
                .toList();
    }

    /** A few steps on the middle of the scan, less some of its frames. */
    private JointFit small(Trial trial, Frames frames, float[][] near) {
        JointFit fit =
                fit(
                        trial.orientation.apply(near),
                        trial.probe,
                        new CameraLoss(frames, camera.unit(), camera.curve()),
                        goal.plain());
        fit.setFrames(
                IntStream.range(0, frames.count())
                        .filter(j -> j % 5 != 1 || j > 2 * frames.count() / 3 || frames.count() < 8)
                        .toArray());
        fit.step(List.of(), STEPS / 2);
        return fit;
    }

    /** Scales a probe to the energy of the mean pattern. */
    private Plane matched(Plane probe) {
        double energy =
                IntStream.range(0, camera.frames().count())
                        .mapToDouble(j -> Vectors.dot(camera.amplitudes(j), camera.amplitudes(j)))
                        .average()
                        .orElseThrow();
        return probe.scale(
                Math.sqrt(
                        Math.max(
                                        energy
                                                - Math.pow(
                                                                camera.curve().at(0),
                                                                2 * camera.exponent())
                                                        * frame.size(),
                                        0.1 * energy)
                                / (probe.energy() + 1e-30)));
    }

    /**
     * A small probe fits its own frames easily, so trials are judged by the frames that they leave
     * out.
     */
    private Trial search(List<Trial> candidates, Frames frames, float[][] near) {
        Comparator<Trial> ranking =
                Comparator.comparingDouble(trial ->
                        trial.residual
                                * (trial.orientation.equals(Orientation.AS_GIVEN) ? 0.9 : 1));
        List<Trial> trials = candidates;
        for (int round = 0; round < 2; round++) {
            boolean last = round == 1;
            trials =
                    Parallel.map(
                                    trials,
                                    trial -> {
                                        JointFit fit = small(trial, frames, near);
                                        if (last) {
                                            fit.step(
                                                    List.of(((ProbeScan) fit.optics()).probe()),
                                                    STEPS);
                                        }
                                        int[] unseen = Holdout.others(frames.count(), fit.frames());
                                        return new Trial(
                                                trial.orientation,
                                                trial.probe,
                                                unseen.length == 0
                                                        ? fit.residual()
                                                        : Score.of(
                                                                        fit,
                                                                        unseen,
                                                                        fit.camera()::weights)
                                                                .residual());
                                    })
                            .stream()
                            .sorted(ranking)
                            .limit(ptycho.probe() == null ? 6 : 2)
                            .toList();
        }
        return trials.getFirst();
    }

    private boolean isSignKnown() {
        return ptycho.probe() != null || ptycho.recording().fresnel() != 0;
    }

    @Override
    public List<Parameter> essential(JointFit fit) {
        return rough ? List.of(((ProbeScan) fit.optics()).probe()) : List.of();
    }

    @Override
    public List<Parameter> optional(JointFit fit) {
        return goal.fixed() ? List.of() : fit.everything();
    }

    @Override
    public double conclude(JointFit fit, Findings findings) {
        ProbeScan optics = (ProbeScan) fit.optics();
        if (goal.kind().isComplex()
                && goal.support().length == 0
                && ptycho.recording().fresnel() == 0
                && !Arrays.equals(optics.probe().values(), optics.probe().nominal())) {
            ProbeRamp.settle(fit, ptycho.probe() != null);
        }
        orientation.report("positions", isSignKnown(), findings);
        float[][] positions =
                optics.positions().stream().map(Parameter::values).toArray(float[][]::new);
        findings.keep("positions", positions);
        findings.fitted()
                .put(
                        "positionShift",
                        LedStart.shift(
                                positions,
                                optics.positions().stream()
                                        .map(Parameter::nominal)
                                        .toArray(float[][]::new)));
        Plane probe = Plane.of(frame, optics.probe().values());
        Plane given = ptycho.probe();
        float[] light = optics.illumination();
        double recorded = Math.pow(camera.unit(), camera.exponent());
        double gain = recorded * Math.exp(Vectors.mean(camera.brightness().values()) / 2);
        double factor =
                trueScale && given != null
                        ? gain * Math.sqrt(probe.energy() / given.energy())
                        : Vectors.mean(light)
                                * light.length
                                / Vectors.dot(light, fit.specimen().draw().amplitude());
        findings.keep("probe", probe.scale(gain / factor));
        return factor / recorded;
    }
}
