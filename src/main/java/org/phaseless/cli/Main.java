package org.phaseless.cli;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.phaseless.BadInputException;
import org.phaseless.api.Assessment;
import org.phaseless.api.Outcome;
import org.phaseless.api.Report;
import org.phaseless.api.Runner;
import org.phaseless.io.ArrayFiles;
import org.phaseless.option.Binder;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;
import org.phaseless.study.Reproduction;

/** The command line. It exits with 0 for a result, 2 for bad input and 1 for anything else. */
public final class Main {
    private static final String STACK_TRACE = "--stack-trace";

    /** The checkout; or, in an installation, the working folder. */
    private static final Path ROOT = Path.of(System.getProperty("phaseless.root", ""));

    private Main() {}

    private static Class<?> type(String command) {
        return command.equals(Schema.key(Reproduction.class))
                ? Reproduction.class
                : Runner.command(command);
    }

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), System.out, System.err));
    }

    public static int run(List<String> arguments, PrintStream out, PrintStream err) {
        try {
            dispatch(
                    arguments.stream().filter(word -> !word.equals(STACK_TRACE)).toList(),
                    out,
                    err);
            return 0;
        } catch (RuntimeException | Error e) {
            if (arguments.contains(STACK_TRACE)) {
                e.printStackTrace(err);
            }
            err.println(Runner.describe(e));
            return e instanceof BadInputException ? 2 : 1;
        }
    }

    private static void dispatch(List<String> words, PrintStream out, PrintStream err) {
        String command = words.isEmpty() ? "help" : words.getFirst();
        List<String> rest = words.stream().skip(1).toList();
        switch (command) {
            case "help", "--help", "-h" ->
                    out.print(rest.isEmpty() ? Help.overview() : Help.of(type(rest.getFirst())));
            case "demo", "methods" -> {
                if (!rest.isEmpty()) {
                    throw new BadInputException(
                            "The command '%s' takes no options, so not '%s'.",
                            command, rest.getFirst());
                }
                out.print(
                        command.equals("methods")
                                ? Help.methods()
                                : Demo.run(ROOT.resolve("target/demo")));
            }
            default -> {
                if (rest.contains("--help") || rest.contains("-h")) {
                    out.print(Help.of(type(command)));
                } else {
                    runJob(command, rest, out, err);
                }
            }
        }
    }

    private static void runJob(
            String command, List<String> words, PrintStream out, PrintStream err) {
        boolean inspecting = command.equals("inspect");
        List<Field> fields = Schema.of(type(command));
        boolean bare =
                (inspecting || type(command) == Reproduction.class)
                        && !words.isEmpty()
                        && !words.getFirst().startsWith("--");
        Map<String, String> options =
                Arguments.parse(
                        fields,
                        bare
                                ? Stream.concat(
                                                Stream.of("--" + fields.getFirst().name()),
                                                words.stream())
                                        .toList()
                                : words);
        if (type(command) == Reproduction.class) {
            try (ProgressLine progress = new ProgressLine(out, err)) {
                List<String> claims =
                        Binder.bind(Reproduction.class, options, (_, text) -> ArrayFiles.read(text))
                                .command()
                                .run(ROOT, progress);
                progress.clear();
                claims.forEach(out::println);
            }
            return;
        }
        if (!inspecting && options.getOrDefault("output", "").isBlank()) {
            throw new BadInputException("The option 'output' is needed.");
        }
        Outcome outcome;
        try (ProgressLine progress = new ProgressLine(out, err)) {
            outcome = Runner.run(command, options, Map.of(), progress);
        }
        outcome.notes().forEach(out::println);
        Report report = outcome.report();
        if (report != null) {
            for (int i = 0; i < report.images().size(); i++) {
                Assessment image = report.images().get(i);
                out.println(
                        (report.images().size() > 1 ? "Image " + (i + 1) + ": " : "")
                                + image.verdict()
                                + ". "
                                + image.reason());
            }
            out.printf(
                    Locale.ROOT,
                    "%s It took %.2f s (%s, %s).%n",
                    report.scale(),
                    report.seconds(),
                    report.engine(),
                    report.device());
        }
    }
}
