package org.phaseless.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.phaseless.Fixtures;
import org.phaseless.Specimens;
import org.phaseless.api.Outcome;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Vectors;
import org.phaseless.network.EngineChoice;
import org.phaseless.prior.Generator;
import org.phaseless.prior.UnitImages;

/** What learnt priors gain over total variation, on images that they have not seen. */
record PriorBenchmark(Workbench bench, Fields fields) {
    private static final String HOLOGRAM =
            "instrument=focus wavelength=532nm pixel-size=0.5um distances=100um";
    private static final double RADIANS = 1.5;

    /** The photons in a pixel of one coded pattern, or 0 for a hologram; and the camera's gain. */
    private record Exposure(int photons, double gain) {
        String optics() {
            return photons == 0 ? HOLOGRAM : "instrument=coded";
        }

        @Override
        public String toString() {
            return (photons == 0 ? "hologram" : photons + " photons")
                    + (gain == 1 ? "" : ", gain " + gain);
        }
    }

    PriorBenchmark(Workbench bench) {
        this(bench, new Fields(bench));
    }

    void run() {
        String nuclei = bench.argument("prior", "nuclei");
        // One constant was chosen with the first eight in view.
        List<NdArray> crops = Fields.crops(fields.nuclei(), 24).subList(8, 24);
        Workbench.header("Images", "Exposure", "Prior", "PSNR, dB", "Seconds each");
        for (int photons : List.of(2, 20, 0)) {
            rows(
                    "nuclei",
                    crops,
                    new Exposure(photons, 1),
                    "tv",
                    "tv prior-weight=0.6",
                    "tv prior-weight=1.6",
                    nuclei,
                    "blood-cells");
            rows("gain", crops, new Exposure(photons, 37), "tv", nuclei);
            rows(
                    "blood",
                    Fields.crops(fields.blood(), 8),
                    new Exposure(photons, 1),
                    "tv",
                    "blood-cells",
                    nuclei);
            rows(
                    "1000 x 700",
                    fields.large(),
                    new Exposure(photons, 1),
                    "tv",
                    "tv prior-weight=0.6",
                    "tv prior-weight=1.6",
                    nuclei);
            rows("1000 x 700", fields.large(), new Exposure(photons, 37), "tv", nuclei);
        }
        Workbench.header("Prior", "m", "Method", "Mean error", "Median", "Seconds each");
        if (bench.wants("nucleus")) {
            for (String method : List.of("auto", "mprg")) {
                objects("nucleus", fields.singleNuclei(20), 300, method);
            }
        }
        if (bench.wants("faces")) {
            faces();
        }
        if (bench.wants("quarter")) {
            quarterOfTheLeds();
        }
    }

    private void rows(String name, List<NdArray> images, Exposure exposure, String... priors) {
        for (String prior : priors) {
            if (bench.wants(name + ", " + exposure + ", " + prior)) {
                double[] decibels = new double[images.size()];
                double seconds =
                        Workbench.seconds(() ->
                                Arrays.parallelSetAll(
                                        decibels,
                                        i ->
                                                psnr(
                                                        images.get(i),
                                                        i,
                                                        exposure,
                                                        prior
                                                                + (images.size() > 1
                                                                        ? " threads=1"
                                                                        : ""))));
                System.out.printf(
                        "| %s | %s | `%s` | %.2f | %.2g |%n",
                        name,
                        exposure,
                        prior,
                        Arrays.stream(decibels).average().orElseThrow(),
                        seconds / images.size());
            }
        }
    }

    /**
     * The response is not given, so a brightness is compared at its best scale, and a phase at its
     * best offset.
     */
    private static double psnr(NdArray truth, int seed, Exposure exposure, String prior) {
        boolean hologram = exposure.photons == 0;
        Map<String, NdArray> arrays =
                Fixtures.simulate(
                        truth,
                        exposure.optics()
                                + " seed="
                                + seed
                                + (hologram
                                        ? " photons=200 phase-scale=" + RADIANS
                                        : " patterns=1 photons=" + exposure.photons));
        Vectors.scale(arrays.get("input").real(), exposure.gain);
        NdArray result =
                Fixtures.run(
                                "reconstruct",
                                exposure.optics()
                                        + (hologram ? " object=phase" : " object=nonnegative")
                                        + " prior="
                                        + prior,
                                arrays)
                        .images()
                        .get("result");
        float[] error =
                (hologram ? result.details().companions().get(Details.PHASE) : result).real();
        Vectors.combine(
                error,
                hologram
                        ? 1 / RADIANS
                        : Vectors.dot(error, truth.real()) / Vectors.dot(error, error),
                -1,
                truth.real());
        return -20
                * Math.log10(
                        hologram
                                ? Fields.deviation(error)
                                : Vectors.norm(error) / Math.sqrt(error.length));
    }

    private void faces() {
        String prior = bench.data("savedmodels/faces-dcgan-tf2.11").toString();
        try (Generator generator = Generator.open(prior, EngineChoice.AUTO, 1)) {
            int count = 9;
            float[][] faces =
                    new UnitImages(generator, count)
                            .of(generator.drawLatents(count, new SplittableRandom(1000)));
            objects(
                    prior,
                    NdArray.stack(NdArray.unnamed(count, 1, generator.pixels()), List.of(faces)),
                    2000,
                    "auto");
        }
    }

    private void objects(String prior, NdArray truth, int rows, String method) {
        DigitCases.Case one = DigitCases.measure(truth, rows, "amplitude");
        NdArray matrix = one.arrays().get("matrix");
        one.arrays()
                .put("matrix", matrix.withAxes(NdArray.unnamed(rows, matrix.real().length / rows)));
        Outcome outcome = one.solve("prior=" + prior + " method=" + method);
        double[] errors =
                Arrays.stream(one.errors(outcome.images().get("result"))).sorted().toArray();
        System.out.printf(
                "| `%s` | %d | `%s` | %.3f | %.3f | %.2g |%n",
                Path.of(prior).getFileName(),
                rows,
                method,
                Arrays.stream(errors).average().orElseThrow(),
                errors[errors.length / 2],
                outcome.report().seconds() / errors.length);
    }

    /** Every other row and column of the array, whose spiral starts in the middle. */
    private void quarterOfTheLeds() {
        RealBenchmark real = new RealBenchmark(bench);
        String optics = real.blood("green") + " upsampling=4";
        NdArray all = Fixtures.run("reconstruct", optics, Map.of()).images().get("result");
        NdArray frames = ArrayFiles.read(real.bloodFile("green"), "imlow_HDR").moveAxis(2, 0);
        float[] leds = ArrayFiles.read(real.leds("green")).real();
        double pitch = Math.hypot(leds[4] - leds[1], leds[5] - leds[2]);
        IntPredicate even =
                i -> Math.round(Math.tan(Math.asin(leds[i] - leds[i % 3])) / pitch) % 2 == 0;
        int[] kept =
                IntStream.range(0, leds.length / 3)
                        .filter(j -> even.test(3 * j + 1) && even.test(3 * j + 2))
                        .toArray();
        bench.save(
                "few.npy",
                NdArray.stack(
                        NdArray.unnamed(kept.length, 128, 128),
                        Arrays.stream(kept).mapToObj(j -> frames.vector(j, 128 * 128)).toList()));
        bench.save(
                "leds.npy",
                NdArray.of(
                        Vectors.of(2 * kept.length, i -> leds[3 * kept[i / 2] + 1 + i % 2]),
                        kept.length,
                        2));
        Workbench.header(
                "LEDs", "Prior", "Amplitude's error", "Field's error", "Prior that was used");
        for (String prior : List.of("none", "tv", "blood-cells")) {
            Outcome outcome =
                    Fixtures.run(
                            "reconstruct",
                            optics
                                    + " input=%s leds=%s prior=%s"
                                            .formatted(
                                                    bench.file("few.npy"),
                                                    bench.file("leds.npy"),
                                                    prior),
                            Map.of());
            System.out.printf(
                    "| %d | `%s` | %.3f | %.3f | %s |%n",
                    kept.length,
                    prior,
                    Specimens.error(moduli(outcome.images().get("result")), moduli(all), 32),
                    Specimens.error(outcome.images().get("result"), all, 32),
                    outcome.report().worst().fitted().getOrDefault("prior", prior));
        }
    }

    private static NdArray moduli(NdArray field) {
        return new NdArray(
                field.axes(),
                Vectors.moduli(
                        field.vector(0, field.real().length), new float[field.real().length]),
                null);
    }
}
