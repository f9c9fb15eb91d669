package org.phaseless.api;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.phaseless.BadInputException;
import org.phaseless.Monitor;
import org.phaseless.Sources;
import org.phaseless.batch.Fingerprints;
import org.phaseless.batch.Item;
import org.phaseless.batch.Ledger;
import org.phaseless.batch.Row;
import org.phaseless.batch.Summary;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.Series;
import org.phaseless.option.Binder;
import org.phaseless.option.Schema;
import org.phaseless.prior.LearntPrior;
import org.phaseless.prior.Priors;
import org.phaseless.protocol.Field;

/**
 * The reconstruction of each input of a batch, on this machine or another.
 *
 * @param options those of {@link Reconstruct}, with absolute paths
 * @param common the fingerprint of the options and of the files that they name
 */
record BatchJob(TreeMap<String, String> options, String common, String dataset, String output)
        implements Serializable {
    private static final Set<String> PER_FILE =
            Set.of(
                    "input",
                    "output",
                    "report",
                    "misfit",
                    "uncertainty",
                    "response-plot",
                    "save-instrument",
                    "refocus");

    /** The last series that was opened, as all of a batch's items share it. */
    private static final Map<String, Series> OPEN = new ConcurrentHashMap<>();

    /** Refuses bad settings once, before any input is read. */
    static BatchJob of(Batch batch, Path input, Ledger ledger) {
        List<Field> fields = Schema.of(Reconstruct.class);
        TreeMap<String, String> options =
                new TreeMap<>(
                        Settings.merge(fields, Map.of("settings", batch.settings().toString())));
        options.keySet().removeAll(Set.of("settings", "threads"));
        options.keySet().stream()
                .filter(PER_FILE::contains)
                .findFirst()
                .ifPresent(name -> {
                    throw new BadInputException(
                            "The settings of a batch cannot have the option '%s'.", name);
                });
        if (batch.execution().seed() != 0) {
            options.put("seed", String.valueOf(batch.execution().seed()));
        }
        Map<String, String> whole = new HashMap<>(options);

        whole.put("input", Field.IN_MEMORY);
        LearntPrior prior =
                Binder.bind(
                                Reconstruct.class,
                                whole,
                                (name, text) ->
                                        name.equals("input")
                                                ? NdArray.of(new float[1], 1)
                                                : ArrayFiles.read(text))
                        .command()
                        .object()
                        .openPrior();
        if (prior != null) {
            prior.close();
        }
        String dataset = Objects.requireNonNullElse(batch.dataset(), "");
        String contents =
                options.entrySet().stream()
                        .map(option ->
                                option.getKey()
                                        + "="
                                        + (Settings.isPath(
                                                        Field.named(fields, option.getKey()),
                                                        option.getValue())
                                                ? Sources.parse(
                                                                option.getValue(),
                                                                name -> new File(name).exists())
                                                        .stream()
                                                        .map(source ->
                                                                Fingerprints.of(
                                                                                Path.of(
                                                                                        source
                                                                                                .place()))
                                                                        + source.dataset())
                                                        .toList()
                                                : option.getValue()))
                        .collect(Collectors.joining("\n"));
        return new BatchJob(
                options,
                Fingerprints.ofText(
                        contents
                                + dataset
                                + (Files.isDirectory(input) ? "" : Fingerprints.of(input))),
                dataset,
                ledger.output().toString());
    }

    static Series series(String file, String dataset, String version) {
        OPEN.keySet().removeIf(key -> !key.equals(file + dataset + version));
        return OPEN.computeIfAbsent(
                file + dataset + version, _ -> Series.open(Path.of(file), dataset));
    }

    static void forgetSeries() {
        OPEN.clear();
    }

    /** A series is part of what is common. */
    String fingerprint(Item item) {
        return Fingerprints.ofText(
                common
                        + (item.index() >= 0 ? "" : Fingerprints.of(Path.of(item.file())))
                        + (item.background().isEmpty()
                                ? ""
                                : Fingerprints.of(Path.of(item.background()))));
    }

    BatchJob with(Map<String, String> more, String fingerprint) {
        TreeMap<String, String> all = new TreeMap<>(options);
        all.putAll(more);
        return new BatchJob(all, common + fingerprint, dataset, output);
    }

    Outcome reconstruct(Item item, Map<String, String> outputs, Monitor monitor) {
        Map<String, String> all = new TreeMap<>(with(outputs, "").options);
        all.put("input", item.name());
        if (!item.background().isEmpty()) {
            all.put("background", item.background());
        }
        return Runner.run(
                "reconstruct",
                all,
                Map.of(
                        "input",
                        item.index() >= 0
                                ? series(item.file(), dataset, common.substring(0, 32))
                                        .image(item.index())
                                : ArrayFiles.read(Path.of(item.file()), dataset)),
                monitor);
    }

    /** A failure becomes a row, so that the other inputs go on. */
    Row run(Item item, Monitor monitor) {
        try {
            return new Ledger(Path.of(output))
                    .redo(
                            item,
                            fingerprint(item),
                            draft -> {
                                Outcome outcome =
                                        reconstruct(
                                                item, Map.of("output", draft.toString()), monitor);
                                Assessment worst = Objects.requireNonNull(outcome.report()).worst();
                                return new Row(
                                        item.name(),
                                        worst.verdict().toString(),
                                        worst.residual(),
                                        worst.heldOutResidual(),
                                        worst.reason(),
                                        Summary.thumbnail(
                                                Objects.requireNonNull(
                                                        outcome.images().get("result"))));
                            });
        } catch (CancellationException e) {
            throw e;
        } catch (IOException e) {
            return Row.ofError(item, "The output could not be written: " + e.getMessage() + ".");
        } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            return Row.ofError(item, Runner.describe(e));
        }
    }

    /** On an executor, with the prior that was sent to it. */
    Row runRemotely(Item item, byte[] prior) {
        if (prior.length > 0) {
            Priors.receive(options.getOrDefault("prior", ""), common, prior);
        }
        return run(item, Monitor.NONE);
    }
}
