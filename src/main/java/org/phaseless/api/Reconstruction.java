package org.phaseless.api;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import org.phaseless.Memory;
import org.phaseless.Monitor;
import org.phaseless.detector.CameraCurve;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.ResponsePlot;
import org.phaseless.image.Axis;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.Scene;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.math.Vectors;
import org.phaseless.method.Estimate;
import org.phaseless.method.Problem;
import org.phaseless.method.Progress;
import org.phaseless.option.Length;
import org.phaseless.option.Schema;
import org.phaseless.prior.LearntPrior;

/** One run of {@link Reconstruct}. Whatever cannot work is refused when it is made. */
final class Reconstruction {
    private final long start = System.nanoTime();
    private final Reconstruct job;
    private final @Nullable Selection selection;
    private final Problem problem;
    private final Recording recording;
    private final Footprint footprint;
    private final List<Axis> outer;
    private final List<Axis> axes;
    private final Optional<Length> wavelength;

    Reconstruction(Reconstruct job, @Nullable LearntPrior learnt) {
        this.job = job;
        Integer framesAxis = job.detection().framesAxis();
        Map<String, NdArray> saved = job.geometry().saved();
        Function<NdArray, Problem> build =
                frames ->
                        job.object()
                                .problem(
                                        job.instrument(),
                                        new Scene(null, false, frames, framesAxis, saved),
                                        learnt,
                                        job.search(),
                                        job.execution().seed(),
                                        job.geometry().fixedGeometry());
        NdArray whole =
                framesAxis == null ? Recording.withChannelsOutside(job.input()) : job.input();
        selection =
                job.region() == null ? null : Selection.of(job.region(), build.apply(whole), whole);
        NdArray input = selection == null ? whole : selection.before(whole);
        problem = build.apply(input);
        job.method().checkApplies(problem);
        job.geometry().check(problem);
        recording =
                Recording.of(
                        "input",
                        input,
                        Axis.shape(problem.instrument().measurementAxes()),
                        framesAxis);
        axes = job.object().axes(problem.instrument(), recording);
        outer =
                problem.microscope() != null && recording.count() == 1
                        ? List.of()
                        : recording.outer();
        NdArray.size(Axis.shape(Recording.join(outer, axes)));
        footprint = Footprint.of(problem, recording.count());
        Memory.require("This reconstruction", footprint.total(1));
        wavelength = job.instrument().wavelength(new Scene(null, false, input, framesAxis, saved));
        job.phase().check(problem, wavelength, axes, selection != null);
    }

    Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        int abreast =
                Math.min(footprint.abreast(), Math.min(recording.count(), Parallel.threads()));
        return Memory.inTurn(
                footprint.total(abreast), monitor, () -> complete(settings, monitor, files));
    }

    private Outcome complete(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        List<Finished> finished =
                solve(
                        job.detection()
                                .measurements(
                                        recording,
                                        Axis.shape(problem.instrument().measurementAxes()),
                                        job.instrument().background(),
                                        selection == null ? frames -> frames : selection::before),
                        monitor);
        List<Assessment> assessments =
                new ArrayList<>(finished.stream().map(Finished::assessment).toList());
        Map<String, NdArray> images = images(finished, assessments);
        settings.put("object", Schema.word(problem.kind()));
        Report summary = summarise(settings, assessments);
        images.computeIfPresent(
                "result", (_, result) -> result.with(result.details().noting(summary.toNote())));
        job.geometry().save(finished, files);
        ResponsePlot response =
                finished.stream()
                        .map(Finished::response)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        List<String> notes = job.to().add(images, response, summary, files);
        if (response != null && response.kind() == CameraCurve.Kind.LEARNT) {
            images.put("response", response.toArray());
        }
        return new Outcome(images, summary, notes);
    }

    /** A blank frame fails by itself, and does not stop the others. */
    private List<Finished> solve(List<Measurements> images, Monitor monitor) {
        List<Measurements> informative =
                images.stream().filter(Measurements::isInformative).toList();
        // Where memory is short, the threads share the work of fewer images.
        int group = footprint.abreast() < Parallel.threads() ? footprint.abreast() : images.size();
        Progress progress = new Progress(monitor);
        List<Estimate> solved =
                informative.stream()
                        .gather(Gatherers.windowFixed(group))
                        .flatMap(some ->
                                job
                                        .method()
                                        .solve(
                                                problem,
                                                some,
                                                progress.part(
                                                        (double) some.size() / informative.size()))
                                        .stream())
                        .toList();
        IdentityHashMap<Measurements, Estimate> estimates = new IdentityHashMap<>();
        for (int i = 0; i < solved.size(); i++) {
            estimates.put(informative.get(i), solved.get(i));
        }
        return Parallel.map(
                images,
                image -> Finished.of(problem, image, estimates.get(image), job.to().wantsMisfit()));
    }

    private Map<String, NdArray> images(List<Finished> finished, List<Assessment> assessments) {
        Map<String, NdArray> images = new LinkedHashMap<>();
        NdArray raw =
                NdArray.stack(
                        Recording.join(outer, Finished.axes(axes, finished)),
                        finished.stream().map(Finished::x).toList());
        NdArray result =
                job.phase()
                        .measured(
                                raw,
                                problem,
                                wavelength,
                                finished.stream().map(Finished::lit).toList(),
                                assessments);
        images.put("result", result);
        job.phase()
                .refocused(result, problem, wavelength)
                .ifPresent(stack -> images.put("refocused", stack));
        if (finished.stream().anyMatch(image -> image.uncertainty().length > 0)) {
            images.put(
                    "uncertainty",
                    NdArray.stack(
                            raw.axes(),
                            finished.stream()
                                    .map(image ->
                                            image.uncertainty().length > 0
                                                    ? image.uncertainty()
                                                    : Vectors.filled(
                                                            problem.instrument().pixels(),
                                                            Double.NaN))
                                    .toList()));
        }
        if (job.to().wantsMisfit()) {
            images.put(
                    "misfit",
                    NdArray.stack(
                            recording.array().axes(),
                            finished.stream().map(Finished::misfit).toList()));
        }
        images.replaceAll((_, image) -> selection == null ? image : selection.after(image));
        return images;
    }

    private Report summarise(Map<String, Object> settings, List<Assessment> assessments) {
        String scale =
                job.detection().response().isKnown()
                        ? "The response is known, so each image has its true scale."
                        : assessments.stream()
                                        .anyMatch(image -> image.fitted().containsKey("response"))
                                ? "The response is unknown, so the scale cannot be known; it is"
                                        + " that of the response that was fitted."
                                : "The response is unknown, so the scale cannot be known; each"
                                        + " image has unit norm.";
        LearntPrior learnt = problem.prior().learnt();
        double seconds = (System.nanoTime() - start) / 1e9;
        return learnt == null
                ? new Report(
                        Report.VERSION,
                        seconds,
                        "java",
                        "cpu",
                        "Without a learnt prior, all the work is done in Java on the CPU.",
                        scale,
                        settings,
                        assessments)
                : new Report(
                        Report.VERSION,
                        seconds,
                        learnt.chosen().engine().name(),
                        learnt.chosen().engine().device(),
                        learnt.chosen().reason(),
                        scale,
                        settings,
                        assessments);
    }
}
