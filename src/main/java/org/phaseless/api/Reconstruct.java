package org.phaseless.api;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.detector.Response;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.instrument.Sweep;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.method.Estimate;
import org.phaseless.method.Method;
import org.phaseless.method.Problem;
import org.phaseless.method.Progress;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.Schema;
import org.phaseless.prior.Generator;

/** Recovers objects from phaseless measurements, and judges each. */
@Named(
        key = "reconstruct",
        summary = "Recovers objects from phaseless measurements, and says how far to trust each.")
public record Reconstruct(
        @Option(
                        help =
                                "The measurements. A leading extra axis means separate images, and"
                                        + " NaN means not measured",
                        required = true,
                        setting = false)
                NdArray input,
        @Option(help = "How they were made", required = true) InstrumentSetup instrument,
        ObjectOptions object,
        @Option(
                        help =
                                "What the values are. Left at auto it is learnt, and the result's"
                                        + " scale is then unknown",
                        initial = "auto")
                Response response,
        @Option(help = "How to search", initial = "auto") Method method,
        @Option(
                        help =
                                "Non-zero where a measurement is valid, for one frame, one image or"
                                        + " the whole input",
                        advanced = true)
                @Nullable NdArray mask,
        @Option(
                        help =
                                "Which axis of the input counts the frames, from 0, where its"
                                        + " length does not tell",
                        min = 0,
                        advanced = true)
                @Nullable Integer framesAxis,
        @Option(help = "File for the result: .tif or .npy", advanced = true, setting = false)
                @Nullable Path output,
        @Option(help = "File for the report: JSON", advanced = true, setting = false)
                @Nullable Path report,
        @Option(
                        help =
                                "File for the misfit, the model's amplitudes less the measured"
                                        + " ones: .tif or .npy",
                        advanced = true,
                        setting = false)
                @Nullable Path misfit,
        Execution execution)
        implements Command {

    /** One image's object at its final scale, its misfit if that is wanted, and its verdict. */
    private record Finished(float[] x, float[] misfit, Assessment assessment) {}

    @Override
    public void reserve(OutputFiles files) {
        files.reserveArray(output);
        files.reserveArray(misfit);
        if (report != null) {
            files.reserveFile(report);
        }
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        try (Generator generator = object.openGenerator()) {
            long start = System.nanoTime();
            Problem problem = object.problem(instrument, generator, execution.seed());
            method.checkApplies(problem);
            int[] shape = Axis.shape(problem.instrument().measurementAxes());
            Recording recording = Recording.of("input", input, shape, framesAxis);
            List<Axis> axes =
                    Recording.join(recording.outer(), object.axes(problem.instrument(), recording));
            NdArray.size(Axis.shape(axes));
            List<Finished> finished =
                    solve(
                            problem,
                            recording.measurements(mask, shape, framesAxis, response),
                            monitor);

            Map<String, NdArray> images = new LinkedHashMap<>();
            images.put("result", NdArray.stack(axes, finished.stream().map(Finished::x).toList()));
            if (wantsMisfit()) {
                images.put(
                        "misfit",
                        NdArray.stack(
                                recording.array().axes(),
                                finished.stream().map(Finished::misfit).toList()));
            }
            settings.put("object", Schema.word(problem.kind()));
            Report summary =
                    summarise(generator, (System.nanoTime() - start) / 1e9, settings, finished);
            files.addArray(output, images.get("result"));
            files.addArray(misfit, images.get("misfit"));
            if (report != null) {
                files.add(report, path -> Files.writeString(path, summary.toJson()));
            }
            return new Outcome(images, summary, List.of());
        }
    }

    private boolean wantsMisfit() {
        return misfit != null || output == null;
    }

    /** A blank frame fails by itself, and does not stop the others. */
    private List<Finished> solve(Problem problem, List<Measurements> images, Monitor monitor) {
        List<Measurements> informative =
                images.stream().filter(Measurements::isInformative).toList();
        List<Estimate> solved =
                informative.isEmpty()
                        ? List.of()
                        : method.solve(problem, informative, new Progress(monitor));
        IdentityHashMap<Measurements, Estimate> estimates = new IdentityHashMap<>();
        for (int i = 0; i < solved.size(); i++) {
            estimates.put(informative.get(i), solved.get(i));
        }
        return Parallel.map(images, image -> finish(problem, image, estimates.get(image)));
    }

    private Finished finish(Problem problem, Measurements image, @Nullable Estimate estimate) {
        float[] differences = new float[wantsMisfit() ? image.size() : 0];
        Arrays.fill(differences, Float.NaN);
        if (estimate == null || !Vectors.isFinite(estimate.x())) {
            return new Finished(
                    new float[problem.instrument().objectLength()],
                    differences,
                    Assessment.ofNoResult(image));
        }
        float[] x = estimate.x();
        problem.kind().project(x);
        Vectors.normalise(x);
        Misfit fit = new Misfit(image, new Sweep(problem.instrument()).amplitudes(x));
        Vectors.scale(x, fit.gain());
        if (wantsMisfit()) {
            fit.differences(differences);
        }
        Assessment assessment = Assessment.of(estimate, fit, image, problem.generator() != null);
        return new Finished(
                x,
                differences,
                problem.instrument().suspicion(x).map(assessment::doubting).orElse(assessment));
    }

    private Report summarise(
            @Nullable Generator generator,
            double seconds,
            Map<String, Object> settings,
            List<Finished> finished) {
        String scale =
                response.isKnown()
                        ? "The response is known, so each image has its true scale."
                        : "The response is unknown, so the scale cannot be known; each image has"
                                + " unit norm.";
        List<Assessment> assessments = finished.stream().map(Finished::assessment).toList();
        return generator == null
                ? new Report(
                        Report.VERSION,
                        seconds,
                        "java",
                        "cpu",
                        "Without a generator, all the work is done in Java on the CPU.",
                        scale,
                        settings,
                        assessments)
                : new Report(
                        Report.VERSION,
                        seconds,
                        generator.engine().name(),
                        generator.engine().device(),
                        generator.engineReason(),
                        scale,
                        settings,
                        assessments);
    }
}
