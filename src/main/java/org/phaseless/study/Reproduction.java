package org.phaseless.study;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Named;
import org.phaseless.option.Option;

/** Runs the papers' experiments. */
@Named(
        key = "reproduce",
        summary =
                "Runs the experiments of the two papers, and writes tables, plots and a page that"
                        + " sets each claim beside what was measured.")
public record Reproduction(
        @Option(
                        help =
                                "One experiment, or a paper: misspecified or lecture. It may stand"
                                        + " first, without its name",
                        initial = "all")
                String name,
        @Option(
                        help = "Few trials, so that all takes under ten minutes on two cores",
                        initial = "false")
                boolean quick,
        @Option(help = "A SavedModel that draws colour images, for the experiment 'colour'")
                @Nullable Path generator,
        @Option(help = "Folder for the results; by default target/reproduce, which is replaced")
                @Nullable Path output,
        @Option(help = "Replace the results in that folder", initial = "false") boolean overwrite) {
    private record Experiment(String key, String paper, String title, Runnable work) {}

    /** Returns a line for each claim. Relative defaults start at the given folder. */
    public List<String> run(Path root, Monitor monitor) {
        Path folder = output != null ? output : root.resolve("target/reproduce");
        if (output != null
                && !overwrite
                && Objects.requireNonNullElse(output.toFile().list(), new String[0]).length > 0) {
            throw new BadInputException(
                    "The output '%s' is not empty; choose another folder, or give the option"
                            + " 'overwrite'.",
                    output);
        }
        new OutputFiles(true).reserveFile(folder.resolve("index.md"));
        Page page = new Page(folder, quick);
        Path faces = root.resolve("../shared/data/savedmodels/faces-dcgan-tf2.11");
        List<Experiment> all =
                experiments(
                        page, generator != null || !Files.isDirectory(faces) ? generator : faces);
        List<Experiment> chosen =
                all.stream()
                        .filter(experiment ->
                                List.of("all", experiment.key, experiment.paper).contains(name))
                        .toList();
        if (chosen.isEmpty()) {
            throw new BadInputException(
                    "There is no experiment '%s', only misspecified, lecture, %s.",
                    name, all.stream().map(Experiment::key).collect(Collectors.joining(", ")));
        }
        for (int i = 0; i < chosen.size(); i++) {
            monitor.progress((double) i / chosen.size(), chosen.get(i).title);
            chosen.get(i).work.run();
            page.section(chosen.get(i).title);
        }
        return page.write();
    }

    private List<Experiment> experiments(Page page, @Nullable Path colour) {
        DigitStudy digits = new DigitStudy(page, quick);
        GeneratorStudy generators = new GeneratorStudy(page, quick, colour);
        FlowStudy flows = new FlowStudy(page, quick);
        SampleStudy samples = new SampleStudy(page, quick);
        String first = "misspecified";
        String second = "lecture";
        return List.of(
                new Experiment(
                        "measurements", first, "Digits: error against m", digits::measurements),
                new Experiment("noise", first, "Digits: error against noise", digits::noise),
                new Experiment(
                        "convergence", first, "The convergence of step 2", digits::convergence),
                new Experiment("rate", first, "Error against 1/sqrt(m)", digits::rate),
                new Experiment("variants", first, "MPRG against MPRGf and prGAN", digits::variants),
                new Experiment("restarts", first, "Choosing a restart", digits::restarts),
                new Experiment("amp", first, "MPRG against AMP", generators::amp),
                new Experiment("colour", first, "Colour images", generators::colour),
                new Experiment("wf", second, "Wirtinger flow with a constant step", flows::wf),
                new Experiment(
                        "incoherence", second, "The iterates' incoherence", flows::incoherence),
                new Experiment(
                        "starts", second, "Plain and truncated spectral starts", samples::starts),
                new Experiment(
                        "transition", second, "The transition of Lu and Li", samples::transition),
                new Experiment("success", second, "Success against m / n", samples::success),
                new Experiment("snr", second, "Error against the SNR", samples::snr),
                new Experiment("completion", second, "Matrix completion", flows::completion),
                new Experiment(
                        "stages", second, "The two stages from a random start", flows::stages),
                new Experiment("saddles", second, "Methods that escape saddles", flows::saddles));
    }
}
