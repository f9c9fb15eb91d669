package org.phaseless.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.prior.Priors;

/**
 * The stand-alone archive, outside the checkout: batches that are killed, and a real Spark cluster
 * on loopback.
 */
class ArchiveIT {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();
    private static final int INPUTS = 10;

    @TempDir static Path home;

    private final List<Process> started = new ArrayList<>();

    @BeforeAll
    static void installAndRunUndisturbed() throws IOException, InterruptedException {
        Fixtures.unpack(Path.of("target/phaseless-cli.zip"), home);
        // As after unpacking in another time zone.
        Files.setLastModifiedTime(
                home.resolve("phaseless/lib/phaseless/jars"),
                FileTime.from(Instant.now().plusSeconds(7200)));
        Files.write(home.resolve("prior.zip"), Priors.packed("models/digits"));
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        Fixtures.digits(INPUTS),
                        "instrument=matrix rows=120 response=tanh unit-norm=true");
        IntStream.range(0, INPUTS)
                .forEach(i ->
                        Fixtures.write(
                                NdArray.of(arrays.get("input").vector(i, 120), 120),
                                home.resolve("in/y" + i + ".npy")));
        Fixtures.write(arrays.get("matrix"), home.resolve("matrix.npy"));
        Files.writeString(
                home.resolve("s.json"),
                "{\"instrument\": \"matrix\", \"matrix\": \"matrix.npy\", \"prior\":"
                        + " \"prior.zip\"}");
        ArchiveIT first = new ArchiveIT();
        assertThat(first.batch("calm").waitFor())
                .as(Files.readString(home.resolve("calm.log")))
                .isZero();
    }

    @AfterEach
    void stop() {
        started.forEach(ArchiveIT::kill);
    }

    private static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private Process start(String log, List<String> command, String... javaOptions)
            throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(home.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(home.resolve(log + ".log").toFile());
        builder.environment()
                .putAll(
                        Map.of(
                                "SPARK_HOME",
                                home.resolve("spark").toString(),
                                "LC_ALL",
                                "C",
                                "SPARK_SCALA_VERSION",
                                "2.13",
                                "SPARK_LOCAL_IP",
                                "127.0.0.1",
                                "JAVA_HOME",
                                System.getProperty("java.home"),
                                "PHASELESS_JAVA_OPTIONS",
                                "-Dspark.driver.host=127.0.0.1 -Dspark.driver.bindAddress=127.0.0.1"
                                        + " -Dspark.executor.memory=1g "
                                        + String.join(" ", javaOptions)));
        started.add(builder.start());
        return started.getLast();
    }

    private Process batch(String output, String... more) throws IOException {
        return start(
                output,
                Stream.concat(
                                Stream.of(
                                        home.resolve("phaseless/bin/phaseless").toString(),
                                        "batch",
                                        "--input",
                                        "in",
                                        "--settings",
                                        "s.json",
                                        "--output",
                                        output),
                                Stream.of(more))
                        .toList());
    }

    private static long results(String output) {
        return Stream.of(
                        Objects.requireNonNullElse(
                                home.resolve(output).toFile().list(), new String[0]))
                .filter(name -> name.endsWith(".tif"))
                .count();
    }

    private static void awaitResults(Process batch, String output, long count)
            throws InterruptedException {
        for (int waited = 0;
                results(output) < count && batch.isAlive() && waited < 30_000;
                waited++) {
            Thread.sleep(5);
        }
    }

    private static void assertAsUndisturbed(String output) throws IOException {
        try (Stream<Path> calm = Files.walk(home.resolve("calm"));
                Stream<Path> other = Files.walk(home.resolve(output))) {
            List<Path> names =
                    calm.filter(Files::isRegularFile)
                            .map(home.resolve("calm")::relativize)
                            .toList();
            assertThat(other.filter(Files::isRegularFile).map(home.resolve(output)::relativize))
                    .containsExactlyInAnyOrderElementsOf(names);
            names.forEach(name ->
                    assertThat(home.resolve(output).resolve(name))
                            .hasSameBinaryContentAs(home.resolve("calm").resolve(name)));
        }
    }

    @Test
    void theFirstRunLeavesACacheOfClassesThatJavaAccepts()
            throws IOException, InterruptedException {
        Path cache = home.resolve("phaseless/lib/phaseless/classes.jsa");
        Object made = Files.readAttributes(cache, BasicFileAttributes.class).fileKey();
        assertThat(
                        start(
                                        "help",
                                        List.of(home + "/phaseless/bin/phaseless", "help"),
                                        "-Xshare:on")
                                .waitFor())
                .isZero();
        assertThat(Files.readAttributes(cache, BasicFileAttributes.class).fileKey())
                .isEqualTo(made);
    }

    @Test
    void aBatchThatIsKilledAndRerunGivesTheSameFiles() throws IOException, InterruptedException {
        SplittableRandom random = new SplittableRandom(0);
        for (int round = 0; round < 3; round++) {
            Process batch = batch("killed");
            awaitResults(batch, "killed", results("killed") + 1);
            Thread.sleep(random.nextInt(60 * round + 1));
            kill(batch);
        }
        assertThat(home.resolve("killed/summary.csv")).doesNotExist();
        assertThat(batch("killed").waitFor()).isZero();
        assertAsUndisturbed("killed");
    }

    @Test
    void aClusterThatLosesAWorkerGivesTheSameFiles() throws IOException, InterruptedException {
        Path jars = Files.createDirectories(home.resolve("spark/jars"));
        Files.writeString(home.resolve("spark/RELEASE"), "");
        for (String jar :
                (Files.readString(Path.of("target/spark-classpath.txt"))
                                + File.pathSeparator
                                + Files.readString(Path.of("target/classpath.txt")))
                        .split(File.pathSeparator, -1)) {
            Files.copy(Path.of(jar), jars.resolve(jars.toFile().list().length + ".jar"));
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String master = "spark://127.0.0.1:" + port;
        Function<String, List<String>> daemon =
                words ->
                        Stream.concat(
                                        Stream.of(
                                                JAVA,
                                                "-XX:TieredStopAtLevel=1",
                                                "-Dspark.master.rest.enabled=false",
                                                "-cp",
                                                jars + "/*"),
                                        Stream.of(
                                                ("org.apache.spark.deploy."
                                                                + words
                                                                + " --host 127.0.0.1 --webui-port 0"
                                                                + (words.startsWith("worker")
                                                                        ? " " + master
                                                                        : ""))
                                                        .split(" ")))
                                .toList();
        start("master", daemon.apply("master.Master --port " + port));
        List<Process> workers =
                List.of(
                        start(
                                "first",
                                daemon.apply(
                                        "worker.Worker --cores 1 --memory 1g --work-dir first")),
                        start(
                                "second",
                                daemon.apply(
                                        "worker.Worker --cores 1 --memory 1g --work-dir second")));
        Process batch = batch("spread", "--cluster", master);
        awaitResults(batch, "spread", 2);
        assertThat(batch.isAlive()).as(Files.readString(home.resolve("spread.log"))).isTrue();
        kill(
                workers.stream()
                        .filter(worker -> worker.children().findAny().isPresent())
                        .findFirst()
                        .orElseThrow());
        assertThat(batch.waitFor(150, TimeUnit.SECONDS) && batch.exitValue() == 0)
                .as(Files.readString(home.resolve("spread.log")))
                .isTrue();
        assertAsUndisturbed("spread");
    }

    @Test
    void aJobThatCannotFitIsRefusedWithWhatItNeeds() throws IOException, InterruptedException {
        Fixtures.write(Fixtures.gaussian(false, 0, 3, 1024, 1024), home.resolve("lárge.npy"));
        String command =
                "/phaseless/bin/phaseless reconstruct --input lárge.npy --instrument focus"
                        + " --wavelength 532nm --pixel-size 1um --distances 0um,5um,9um --output"
                        + " large.tif";
        assertThat(start("large", List.of((home + command).split(" ")), "-Xmx250m").waitFor())
                .isEqualTo(2);
        assertThat(home.resolve("large.log"))
                .content()
                .containsPattern("needs at least \\d+ MB, but Java may use only 2\\d\\d MB");
    }

    @Test
    void theExampleRunsAgainstTheLibrary() throws IOException, InterruptedException {
        assertThat(
                        start(
                                        "example",
                                        List.of(
                                                JAVA,
                                                "--add-modules=jdk.incubator.vector",
                                                "-cp",
                                                home.resolve("phaseless/lib/phaseless/jars") + "/*",
                                                Path.of("examples/RecoverCells.java")
                                                        .toAbsolutePath()
                                                        .toString()))
                                .waitFor())
                .isZero();
        assertThat(home.resolve("example.log"))
                .content()
                .contains("good: Axis[name=x, size=128, step=0.25");
    }
}
