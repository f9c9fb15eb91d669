package org.phaseless.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.phaseless.Fixtures;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.math.Grid;
import org.phaseless.math.Vectors;

/** Public data sets, with nothing typed but the optics. Results are left in target/real. */
record RealBenchmark(Workbench bench) {
    Path starFile() {
        return bench.data("ptycho-star/siemens-star-small.npz");
    }

    Path bloodFile(String colour) {
        return bench.data("fpm-blood/bloodsmear_" + colour + ".mat");
    }

    Path leds(String colour) {
        return bench.data("fpm-blood/leds_bloodsmear_" + colour + ".csv");
    }

    String star(boolean probe) {
        return ("instrument=ptycho input=%1$s:data positions=%1$s:scan"
                        + (probe ? " probe=%1$s:probe" : ""))
                .formatted(starFile());
    }

    String blood(String colour) {
        return "instrument=fpm input=%s:imlow_HDR leds=%s pixel-size=1.845um na=0.1 wavelength=%s"
                .formatted(
                        bloodFile(colour), leds(colour), colour.equals("red") ? "630nm" : "532nm");
    }

    void run() {
        Workbench.header("Data", "Seconds", "Peak MB", "Residual", "Verdict", "Found");
        row(
                "cell",
                ("instrument=focus input=%1$s/stack.tif background=%1$s/reference.tif"
                     + " wavelength=532nm pixel-size=0.16um na=0.5"
                     + " distances=100um,60um,40um,20um,10um,0um,-10um,-20um,-40um,-60um,-100um,-250um")
                        .formatted(bench.data("through-focus-cell")),
                "heldOutCorrelation");
        row(
                "sphere",
                ("instrument=focus input=%1$s/image01.jpg"
                     + " background=%1$s/bg01.jpg,%1$s/bg02.jpg,%1$s/bg03.jpg dark=%1$s/df01.jpg"
                     + " wavelength=660nm medium-index=1.33 pixel-size=0.0851um distances=auto")
                        .formatted(bench.data("hologram-sphere")),
                "distances");
        row("green", blood("green"), "defocus");
        row("red", blood("red"), "defocus");
        row("star with its probe", star(true), "response");
        row("star without", star(false), "response");
        NdArray pattern = ArrayFiles.read(bench.data("cdi-slits/planar_data.tif"));
        bench.save(
                "slits.npy",
                NdArray.of(
                        Grid.of(pattern.axes())
                                .cut(
                                        pattern.real(),
                                        384,
                                        384,
                                        new Grid(256, 256),
                                        new float[256 * 256]),
                        256,
                        256));
        for (int seed = 0; seed < 10; seed++) {
            row(
                    "slits " + seed,
                    "instrument=fourier input=slits.npy seed=" + seed,
                    "supportPixels");
        }
        wrongGeometry();
        if (bench.wants("fibre")) {
            fibre();
        }
    }

    private void wrongGeometry() {
        float[] leds = ArrayFiles.read(leds("green")).real();
        bench.save(
                "leds.npy",
                NdArray.of(
                        Vectors.of(
                                leds.length / 3 * 2,
                                i -> leds[i / 2 * 3 + 1 + i % 2] * (i % 2 == 0 ? -1 : 1)),
                        leds.length / 3,
                        2));
        row(
                "wrong: LEDs mirrored",
                blood("green").replace(leds("green").toString(), "leds.npy"),
                "orientation");
        row("wrong: wavelength doubled", blood("green").replace("532nm", "1064nm"), "orientation");
        float[] scan = ArrayFiles.read(starFile(), "scan").real();
        bench.save(
                "scan.npy",
                NdArray.of(Vectors.of(scan.length, i -> scan[i ^ 1]), scan.length / 2, 2));
        row(
                "wrong: scan axes swapped",
                star(true).replace(starFile() + ":scan", "scan.npy"),
                "orientation");
    }

    private void row(String name, String options, String found) {
        if (!bench.wants(name)) {
            return;
        }
        Path output =
                Workbench.ROOT.resolve("target/real/" + name.replaceAll("\\W+", "-") + ".tif");
        Workbench.Ended ended =
                bench.commandLine(
                        "reconstruct",
                        options + " overwrite=true report=report.json output=" + output);
        JsonObject image =
                JsonParser.parseString(
                                Workbench.checked(
                                        () -> Files.readString(bench.file("report.json"))))
                        .getAsJsonObject()
                        .getAsJsonArray("images")
                        .get(0)
                        .getAsJsonObject();
        System.out.printf(
                "| %s | %.0f | %d | %.3f | %s | %s: %s |%n",
                name,
                ended.seconds(),
                ended.megabytes(),
                image.get("residual").getAsDouble(),
                image.get("verdict").getAsString(),
                found,
                image.getAsJsonObject("fitted").get(found));
    }

    /**
     * A measured matrix that is far from Gaussian: so many input modes, seen by the camera's
     * pixels.
     */
    private void fibre() {
        Workbench.header(
                "Fibre modes",
                "Trials",
                "numpy_baseline.py recovers",
                "Phaseless recovers",
                "Only the peer");
        for (int modes : List.of(12, 18, 24, 30)) {
            NdArray whole =
                    ArrayFiles.read(bench.data("fibre-matrix/TM_modes_5.0.npz"), "TM_corr_modes");
            Function<float[], float[]> columns =
                    part ->
                            Vectors.of(
                                    110 * modes,
                                    i -> part[i / modes * 110 + i % modes * 110 / modes]);
            NdArray matrix =
                    new NdArray(
                            NdArray.unnamed(110, modes),
                            columns.apply(whole.real()),
                            columns.apply(whole.imaginary()));
            bench.save("operator.npy", matrix);
            int[] counts = new int[3];
            for (int trial = 0; trial < 10; trial++) {
                NdArray truth = Fixtures.gaussian(true, trial, modes);
                NdArray values = Fixtures.measure(truth, matrix);
                bench.save(
                        "input.npy",
                        NdArray.of(Vectors.of(110, i -> Math.sqrt(values.real()[i])), 110));
                bench.peer(
                        "numpy", 1, "numpy_baseline.py", "matrix operator.npy input.npy out.npy");
                boolean peer =
                        Fixtures.errors(ArrayFiles.read(bench.file("out.npy")), truth, 1)[0] < 1e-3;
                DigitCases.Case one =
                        new DigitCases.Case(truth, 1, Map.of("input", values, "matrix", matrix));
                boolean own = one.meanError(one.solve("").images().get("result")) < 1e-3;
                counts[0] += peer ? 1 : 0;
                counts[1] += own ? 1 : 0;
                counts[2] += peer && !own ? 1 : 0;
            }
            System.out.printf(
                    "| %d | 10 | %d | %d | %d |%n", modes, counts[0], counts[1], counts[2]);
        }
    }
}
