package org.phaseless.api;
import org.phaseless.method.Search;
import org.phaseless.prior.LearntPrior;
import org.phaseless.math.Vectors;
import org.phaseless.detector.Measurements;
import java.util.IdentityHashMap;
import java.util.ArrayList;
import org.phaseless.image.Axis;
import org.phaseless.detector.CameraCurve;
import org.phaseless.method.Estimate;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.option.Length;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.phaseless.method.Method;
import org.phaseless.Monitor;
import org.phaseless.option.Named;
import org.phaseless.image.NdArray;
import java.util.Objects;
import org.phaseless.option.Option;
import java.util.Optional;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.method.Problem;
import org.phaseless.method.Progress;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.instrument.Scene;
import org.phaseless.option.Schema;

/** Recovers objects from phaseless measurements, and judges each. */
@Named(key = "reconstruct", summary = "Recovers objects from phaseless measurements, and says how far to trust each.")
public record Reconstruct(
        @Option(help = "The measurements. A leading extra axis means separate images, and NaN means not measured", required = true, setting = false) NdArray input,
        @Option(help = "How they were made", required = true) InstrumentSetup instrument,
        ObjectOptions object,
        Detection detection,
        @Option(help = "How to search", initial = "auto") Method method,
        Search search, GeometryOptions geometry,
        PhaseOptions phase,
        Destinations to,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        to.reserve(files, phase.refocus() != null);
        files.reserveFile(geometry.saveInstrument(), ".npz");
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        try (LearntPrior learnt = object.openPrior()) {
            long start = System.nanoTime();
            Scene scene = new Scene(null, false, input, detection.framesAxis(), geometry.saved());
            Problem problem = object.problem(instrument, scene, learnt, search, execution.seed(), geometry.fixedGeometry());
            method.checkApplies(problem);
            geometry.check(problem);
            int[] shape = Axis.shape(problem.instrument().measurementAxes());
            Recording recording = Recording.of("input", input, shape, detection.framesAxis());
            List<Axis> own = object.axes(problem.instrument(), recording);
            List<Axis> outer = problem.microscope() != null && recording.count() == 1 ? List.of() : recording.outer();
            NdArray.size(Axis.shape(Recording.join(outer, own)));
            Optional<Length> wavelength = instrument.wavelength(scene);
            phase.check(problem, wavelength, own);
            List<Finished> finished = solve(problem, detection.measurements(recording, shape, instrument.background()), monitor);
            Map<String, NdArray> images = new LinkedHashMap<>();
            NdArray result = NdArray.stack(Recording.join(outer, Finished.axes(own, finished)), finished.stream().map(Finished::x).toList());
            List<Assessment> assessments = new ArrayList<>(finished.stream().map(Finished::assessment).toList());
            images.put("result", phase.measured(result, problem, wavelength, finished.stream().map(Finished::lit).toList(), assessments));
            phase.refocused(Objects.requireNonNull(images.get("result")), problem, wavelength).ifPresent(stack -> images.put("refocused", stack));
            if (finished.stream().anyMatch(image -> image.uncertainty().length > 0)) {
    images.put("uncertainty", NdArray.stack(result.axes(), finished.stream().map(image -> image.uncertainty().length > 0 ? image.uncertainty() : Vectors.filled(problem.instrument().pixels(), Double.NaN)).toList()));
}
if (to.wantsMisfit()) {
                images.put("misfit", NdArray.stack(recording.array().axes(), finished.stream().map(Finished::misfit).toList()));
            }
            settings.put("object", Schema.word(problem.kind()));
            Report summary = summarise(problem, (System.nanoTime() - start) / 1e9, settings, assessments);
            geometry.save(finished, files);
            ResponsePlot response = finished.stream().map(Finished::response).filter(Objects::nonNull).findFirst().orElse(null);
            List<String> notes = to.add(images, response, summary, files);
            if (response != null && response.kind() == CameraCurve.Kind.LEARNT) {
                images.put("response", response.toArray());
            }
            return new Outcome(images, summary, notes);
        }
    }

    /** A blank frame fails by itself, and does not stop the others. */
    private List<Finished> solve(Problem problem, List<Measurements> images, Monitor monitor) {
        List<Measurements> informative = images.stream().filter(Measurements::isInformative).toList();
        List<Estimate> solved = informative.isEmpty() ? List.of() : method.solve(problem, informative, new Progress(monitor));
        IdentityHashMap<Measurements, Estimate> estimates = new IdentityHashMap<>();
        for (int i = 0; i < solved.size(); i++) {
            estimates.put(informative.get(i), solved.get(i));
        }
        return Parallel.map(images, image -> Finished.of(problem, image, estimates.get(image), to.wantsMisfit()));
    }

    private Report summarise(Problem problem, double seconds, Map<String, Object> settings, List<Assessment> assessments) {
        String scale = detection.response().isKnown() ? "The response is known, so each image has its true scale."
                : assessments.stream().anyMatch(image -> image.fitted().containsKey("response")) ? "The response is unknown, so the scale cannot be known; it is that of the response that was fitted."
                : "The response is unknown, so the scale cannot be known; each image has unit norm.";
        LearntPrior generator = problem.prior().learnt(); return generator == null ? new Report(Report.VERSION, seconds, "java", "cpu", "Without a generator, all the work is done in Java on the CPU.", scale, settings, assessments)
                : new Report(Report.VERSION, seconds, generator.chosen().engine().name(), generator.chosen().engine().device(), generator.chosen().reason(), scale, settings, assessments);
    }
}
