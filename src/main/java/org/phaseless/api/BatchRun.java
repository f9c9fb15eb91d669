package org.phaseless.api;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.phaseless.BadInputException;
import org.phaseless.Folders;
import org.phaseless.JobFailedException;
import org.phaseless.Monitor;
import org.phaseless.batch.Item;
import org.phaseless.batch.Ledger;
import org.phaseless.batch.Row;
import org.phaseless.batch.Summary;
import org.phaseless.cluster.Cluster;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Parallel;
import org.phaseless.prior.Priors;

/** One run of a {@link Batch}. */
final class BatchRun {

    private final Batch batch;
    private final Monitor monitor;
    private final Path input;
    private final Ledger ledger;
    private final int[] shard;
    private final long start = System.nanoTime();

    BatchRun(Batch batch, Monitor monitor) {
        this.batch = batch;
        this.monitor = monitor;
        input = batch.input().toAbsolutePath().normalize();
        ledger = new Ledger(batch.output().toAbsolutePath().normalize());
        shard =
                batch.shard().matches("\\d{1,6}/\\d{1,6}")
                        ? Arrays.stream(batch.shard().split("/", -1))
                                .mapToInt(Integer::parseInt)
                                .toArray()
                        : new int[2];
        if (shard[0] < 1 || shard[0] > shard[1]) {
            throw new BadInputException(
                    "The option 'shard' must be I/N with I from 1 to N, such as 3/8, not '%s'.",
                    batch.shard());
        }
        if (!Files.exists(input) || input.startsWith(ledger.output())) {
            throw new BadInputException(
                    Files.exists(input)
                            ? "The input '%s' is, or lies in, the output folder, where results"
                                    + " could replace it; choose another."
                            : "The input '%s' does not exist.",
                    batch.input());
        }
    }

    Outcome run() throws IOException {
        BatchJob job = BatchJob.of(batch, input, ledger);
        List<Item> all =
                Files.isDirectory(input)
                        ? Item.inFolder(input, batch.filter(), batch.subfolders(), ledger.output())
                        : Item.ofSeries(
                                input,
                                BatchJob.series(input.toString(), job.dataset(), job.common())
                                        .count());
        List<Item> items =
                IntStream.range(0, all.size())
                        .filter(i -> i % shard[1] == shard[0] - 1)
                        .mapToObj(all::get)
                        .toList();
        String suffix = shard[1] == 1 ? "" : "-" + shard[0] + "of" + shard[1];
        if (!batch.execution().overwrite()) {
            items.forEach(ledger::checkNotForeign);
        }
        OutputFiles claims =
                new OutputFiles(
                        batch.execution().overwrite() || Files.isDirectory(ledger.folder()));
        Stream.of("summary" + suffix + ".csv", "sheet" + suffix + ".html")
                .map(ledger.output()::resolve)
                .forEach(claims::reserveFile);
        try (FileChannel file =
                        FileChannel.open(
                                Files.createDirectories(ledger.folder()).resolve("lock" + suffix),
                                StandardOpenOption.CREATE,
                                StandardOpenOption.WRITE);
                FileLock lock = file.tryLock()) {
            if (lock == null) {
                throw new BadInputException("Another batch is writing into '%s'.", batch.output());
            }
            return run(
                    batch.sharedGeometry() ? withGeometry(job, all, suffix) : job, items, suffix);
        }
    }

    /** The geometry is that of the first input that can be read. */
    private BatchJob withGeometry(BatchJob job, List<Item> all, String suffix) throws IOException {
        List<BadInputException> failures = new ArrayList<>();
        for (Item item : all.subList(0, Math.min(3, all.size()))) {
            Path file = ledger.folder().resolve("geometry-" + job.fingerprint(item) + ".npz");
            Path drafts = ledger.drafts("geometry" + suffix);
            try {
                if (!Files.exists(file)) {
                    job.reconstruct(
                            item,
                            Map.of(
                                    "save-instrument",
                                    drafts.resolve("found.npz").toString(),
                                    "threads",
                                    String.valueOf(Parallel.threads())),
                            new Monitor.Part(monitor, 0, 0, false));
                    Files.move(drafts.resolve("found.npz"), file, StandardCopyOption.ATOMIC_MOVE);
                }
                return job.with(
                        Map.of("load-instrument", file.toString(), "fixed-geometry", "true"),
                        job.fingerprint(item));
            } catch (BadInputException e) {
                failures.add(e);
            } finally {
                Folders.delete(drafts);
            }
        }
        throw failures.getFirst();
    }

    private Outcome run(BatchJob job, List<Item> items, String suffix) throws IOException {
        Map<Item, Row> rows = new ConcurrentHashMap<>();
        Parallel.forEach(
                items.size(),
                i -> {
                    monitor.checkCancelled();
                    ledger.finished(
                                    items.get(i),
                                    stored -> stored.equals(job.fingerprint(items.get(i))))
                            .ifPresent(row -> rows.put(items.get(i), row));
                });
        for (Item item : rows.keySet()) {
            ledger.tidy(item);
        }
        List<Item> left = items.stream().filter(item -> !rows.containsKey(item)).toList();
        List<Row> made =
                left.isEmpty()
                        ? List.of()
                        : batch.cluster() == null
                                ? locally(job, left)
                                : remotely(job, left, batch.cluster());
        IntStream.range(0, left.size()).forEach(i -> rows.put(left.get(i), made.get(i)));
        List<Row> ordered =
                items.stream().map(item -> Objects.requireNonNull(rows.get(item))).toList();
        Summary.write(ordered, ledger, suffix);
        String tally =
                ordered.stream()
                                .collect(
                                        Collectors.groupingBy(
                                                Row::verdict, TreeMap::new, Collectors.counting()))
                                .entrySet()
                                .stream()
                                .map(count -> count.getValue() + " " + count.getKey())
                                .collect(Collectors.joining(", "))
                        + "; "
                        + (items.size() - left.size())
                        + " were already done. See "
                        + batch.output().resolve("summary" + suffix + ".csv")
                        + " and sheet"
                        + suffix
                        + ".html.";
        List<String> errors =
                ordered.stream()
                        .filter(Row::isError)
                        .map(row -> row.name() + ": " + row.reason())
                        .limit(20)
                        .toList();
        if (!errors.isEmpty()) {
            throw new JobFailedException(String.join("\n", errors) + "\n" + tally);
        }
        return new Outcome(Map.of(), null, List.of(tally));
    }

    private List<Row> locally(BatchJob job, List<Item> items) {
        BatchJob each =
                job.with(
                        Map.of(
                                "threads",
                                String.valueOf(Math.max(1, Parallel.threads() / items.size()))),
                        "");
        AtomicInteger done = new AtomicInteger();
        Monitor quiet =
                new Monitor() {
                    @Override
                    public void progress(double fraction, String stage) {
                        report(done.get(), items.size());
                    }

                    @Override
                    public boolean cancelled() {
                        return monitor.cancelled();
                    }
                };
        return Parallel.map(
                items,
                item -> {
                    monitor.checkCancelled();
                    Row row = each.run(item, quiet);
                    report(done.incrementAndGet(), items.size());
                    return row;
                });
    }

    private List<Row> remotely(BatchJob job, List<Item> items, String master) throws IOException {
        if (getClass().getResource("/org/apache/spark/SparkConf.class") == null) {
            throw new BadInputException(
                    "The option 'cluster' needs Apache Spark 4; run it from the command line, with"
                            + " SPARK_HOME set to Spark's folder.");
        }
        return Cluster.map(
                master,
                items,
                Priors.packed(job.options().getOrDefault("prior", Priors.NONE)),
                job.with(Map.of("threads", "1"), "")::runRemotely,
                done -> report(done, items.size()),
                monitor);
    }

    private void report(int done, int count) {
        double minutes = (System.nanoTime() - start) / 60e9 * (count - done) / Math.max(1, done);
        monitor.progress(
                (double) done / count,
                done
                        + " of "
                        + count
                        + " done"
                        + (done == 0
                                ? ""
                                : minutes < 1
                                        ? ", under a minute left"
                                        : ", about " + Math.round(minutes) + " min left"));
    }
}
