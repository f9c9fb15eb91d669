package org.phaseless.joint;
import java.util.Arrays;
import org.phaseless.BadInputException;
import org.phaseless.detector.CameraLoss;
import java.util.Collections;
import java.util.stream.Collectors;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import org.phaseless.detector.Frames;
import org.phaseless.math.Grid;
import org.phaseless.instrument.HeldFrames;
import java.util.stream.IntStream;
import java.util.List;
import org.phaseless.instrument.Microscope;
import org.phaseless.math.Parallel;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.instrument.ProbeScan;
import java.util.Set;
import java.util.stream.Stream;
import org.phaseless.math.Vectors;

/**
 * Starts ptychography. Trial fits of the middle of the scan find how the positions lie and, if no probe is given, how far
 * from focus it is: the mean pattern gives the modulus of its spectrum, but not the phase.
 */
final class ProbeStart implements Start {
    private static final int TRIAL_FRAMES = 30;

    /** Widths of the probes that are tried, as shares of the frame's; the sign is that of the defocus. */
    private static final double[] WIDTHS = {0, 0.15, -0.15, 0.3, -0.3, 0.55, -0.55};

    private static final int STEPS = 12;

    private record Trial(Orientation orientation, Plane probe, double residual) {}

    private final Microscope.Ptycho ptycho;
    private final CameraLoss camera;
    private final Goal goal;
    private final Grid frame;
    private final boolean trueScale;
    private Orientation orientation = Orientation.AS_GIVEN;

    /** With a true scale, the probe ends with the energy that it was given with. */
    ProbeStart(Microscope.Ptycho ptycho, CameraLoss camera, Goal goal, boolean trueScale) {
        this.ptycho = ptycho;
        this.camera = camera;
        this.goal = goal;
        this.trueScale = trueScale;
        frame = ptycho.recording().frame();
    }

    @Override
    public JointFit begin(int[] heldOut) {
        Set<Integer> held = Arrays.stream(heldOut).boxed().collect(Collectors.toSet());
        int[] order = Arrays.stream(HeldFrames.fromCentre(ptycho.positions())).filter(j -> !held.contains(j)).toArray();
        List<Plane> probes = probes();
        Trial best = (goal.fixed() || ptycho.calibrated()) && probes.size() == 1 ? new Trial(orientation, probes.getFirst(), 0) : search(probes, Arrays.copyOf(order, Math.min(TRIAL_FRAMES, order.length)));
        orientation = best.orientation;
        JointFit fit = fit(orientation.apply(ptycho.positions()), best.probe, camera, goal);
        fit.setFrames(Holdout.others(order.length + heldOut.length, heldOut));
        fit.step(List.of(), STEPS / 2);
        fit.step(essential(fit), STEPS);
        return fit;
    }

    private JointFit fit(float[][] positions, Plane probe, CameraLoss loss, Goal aim) {
        ProbeScan optics = ProbeScan.of(ptycho.recording(), positions, probe);
        if (aim.support().length > 0 && aim.support().length != optics.view().size().size()) {
            throw new BadInputException("The positions fit only with their axes swapped, and the support then does not fit the object; correct them.");
        }
        return new JointFit(optics, loss, new Specimen(Specimen.formOf(goal.kind()), new Plane(optics.grid()).fill(1)), aim);
    }

    /** The probes to try, each with the energy of the mean pattern. */
    private List<Plane> probes() {
        float[] mean = Score.meanPattern(camera);
        double floor = camera.curve().offset();
        float[] modulus = Vectors.of(mean.length, i -> Math.sqrt(Math.max(0, mean[i] * mean[i] - floor)));
        Plane given = ptycho.probe();
        List<Plane> probes = given != null ? List.of(given.copy())
                : ptycho.recording().fresnel() != 0 ? List.of(new Plane(frame).setConjugateProduct(Plane.of(frame, modulus).forward(), ProbeScan.fresnel(frame, ptycho.recording().fresnel())).backward())
                : defocused(ptycho.recording().centred() ? frame.rolled(modulus, -frame.height() / 2, -frame.width() / 2) : modulus);
        double energy = IntStream.range(0, camera.frames().count()).mapToDouble(j -> Vectors.dot(camera.amplitudes(j), camera.amplitudes(j))).average().orElseThrow();
        probes.forEach(probe -> probe.scale(Math.sqrt(Math.max(energy - floor * mean.length, 0.1 * energy) / (probe.energy() + 1e-30))));
        return probes;
    }

    private List<Plane> defocused(float[] modulus) {
        float[] power = Vectors.product(modulus, modulus);
        float[] radii = frame.spectrum(Math::hypot);
        double radius = 1.5 * Vectors.dot(power, radii) / Vectors.mean(power) / power.length + 1.0 / frame.shorterSide();
        Stream<Plane> curved = Arrays.stream(WIDTHS).mapToObj(width -> new Plane(frame).cutFrom(ProbeScan.fresnel(frame, width * frame.shorterSide() / (2 * radius)).weigh(modulus).backward(), -frame.height() / 2, -frame.width() / 2));
        // A pinhole near the specimen is flat, and has the sharp edge that a modulus alone loses.
        Stream<Plane> discs = DoubleStream.of(0.15, 0.25).mapToObj(share -> Plane.of(frame, frame.blurred(frame.fill((y, x) -> Math.hypot(y / frame.height() - 0.5, x / frame.width() - 0.5) < share ? 1 : 0), 1)));
        return Stream.concat(curved, discs).toList();
    }

    private Trial search(List<Plane> probes, int[] inner) {
        Frames frames = camera.frames().select(inner);
        float[][] near = {Vectors.select(ptycho.positions()[0], inner), Vectors.select(ptycho.positions()[1], inner)};
        List<Orientation> lies = goal.fixed() || ptycho.calibrated() ? List.of(Orientation.AS_GIVEN) : Orientation.candidates(isSignKnown());
        List<Trial> trials = lies.stream().flatMap(lie -> probes.stream().map(probe -> new Trial(lie, probe, 0))).toList();
        for (int steps : new int[] {STEPS / 2, 2 * STEPS}) {
            List<Trial> tried = Parallel.map(trials, trial -> {
                JointFit fit = fit(trial.orientation.apply(near), trial.probe, new CameraLoss(frames, camera.unit(), camera.curve()), goal.plain());
                return new Trial(trial.orientation, trial.probe, fit.step(steps < STEPS && probes.size() == 1 ? List.of() : essential(fit), steps));
            }).stream().sorted(Comparator.comparingDouble(Trial::residual)).toList();
            trials = Stream.concat(tried.stream().filter(trial -> trial.orientation.equals(Orientation.AS_GIVEN)).limit(3), tried.stream().filter(trial -> !trial.orientation.equals(Orientation.AS_GIVEN)).limit(Math.min(3, probes.size()))).toList();
        }
        return Collections.min(trials, Comparator.comparingDouble(trial -> trial.residual * (trial.orientation.equals(Orientation.AS_GIVEN) ? 0.95 : 1)));
    }

    private boolean isSignKnown() { return ptycho.probe() != null || ptycho.recording().fresnel() != 0; }

    @Override
    public List<Parameter> essential(JointFit fit) {
        return goal.fixed() && ptycho.probe() != null ? List.of() : List.of(((ProbeScan) fit.optics()).probe());
    }

    @Override
    public double conclude(JointFit fit, Findings findings) {
        ProbeScan optics = (ProbeScan) fit.optics();
        orientation.report("positions", isSignKnown(), findings);
        float[][] positions = optics.positions().stream().map(Parameter::values).toArray(float[][]::new);
        findings.keep("positions", positions);
        findings.fitted().put("positionShift", LedStart.shift(positions, optics.positions().stream().map(Parameter::nominal).toArray(float[][]::new)));
        Plane probe = Plane.of(frame, optics.probe().values());
        Plane given = ptycho.probe();
        float[] light = optics.illumination();
        double recorded = Math.pow(camera.unit(), camera.exponent());
        double gain = recorded * Math.exp(Vectors.mean(camera.brightness().values()) / 2);
        double factor = trueScale && given != null ? gain * Math.sqrt(probe.energy() / given.energy()) : Vectors.mean(light) * light.length / Vectors.dot(light, fit.specimen().draw().amplitude());
        findings.keep("probe", probe.scale(gain / factor));
        return factor / recorded;
    }
}
