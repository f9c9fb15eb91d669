package org.phaseless.cluster;

import java.io.File;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.LongAccumulator;
import org.phaseless.JobFailedException;
import org.phaseless.Monitor;

/**
 * Spreads items over Spark's executors. Those see the same files as this process, but for the
 * prior, which is sent.
 */
public final class Cluster {
    private static final long POLL_MILLISECONDS = 100;

    /**
     * The work on one item. It is given a zip of the prior, which is empty if the prior ships with
     * Phaseless.
     */
    @FunctionalInterface
    public interface Task<T, R> extends Serializable {
        R run(T item, byte[] prior);
    }

    private Cluster() {}

    /**
     * Returns the results in the items' order. A task whose executor dies is run again on another.
     */
    public static <T, R> List<R> map(
            String master,
            List<T> items,
            byte[] prior,
            Task<T, R> task,
            IntConsumer done,
            Monitor monitor) {
        SparkConf conf =
                new SparkConf()
                        .setMaster(master)
                        .setAppName("Phaseless batch")
                        .setIfMissing("spark.ui.enabled", "false")
                        .setIfMissing("spark.log.level", "ERROR")
                        .setIfMissing("spark.executor.memory", "4g")
                        .setIfMissing("spark.executor.extraClassPath", libraries())
                        .setIfMissing(
                                "spark.executor.extraJavaOptions",
                                "--add-modules=jdk.incubator.vector"
                                        + " --enable-native-access=ALL-UNNAMED"
                                        + " -Djava.awt.headless=true");
        try (JavaSparkContext spark = new JavaSparkContext(conf)) {
            Broadcast<byte[]> model = spark.broadcast(prior);
            LongAccumulator finished = spark.sc().longAccumulator();
            JavaFutureAction<List<R>> results =
                    spark.parallelize(items, items.size())
                            .map(item -> {
                                R result = task.run(item, model.value());
                                finished.add(1);
                                return result;
                            })
                            .collectAsync();
            while (!results.isDone()) {
                monitor.checkCancelled();
                done.accept(finished.value().intValue());
                Thread.sleep(POLL_MILLISECONDS);
            }
            return results.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (CancellationException e) {
            throw e;
        } catch (Exception e) {
            throw new JobFailedException(
                    "Spark at '"
                            + master
                            + "' failed: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static String libraries() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
