package org.phaseless.cli;

import ij.process.ByteProcessor;
import ij.process.FloatProcessor;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.phaseless.api.Assessment;
import org.phaseless.api.Phaseless;
import org.phaseless.api.Result;
import org.phaseless.api.Verdict;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;
import org.phaseless.math.Vectors;
import org.phaseless.prior.Priors;

/** Reconstructs the sample digits by the paper's method and by the default, and compares them. */
final class Demo {
    private static final List<String> METHODS = List.of("mprg", "auto");
    private static final int ZOOM = 3;
    private static final int GAP = 4;

    private Demo() {}

    /** Writes the picture into the folder, and returns the table. */
    static String run(Path folder) {
        Result sample = Phaseless.command("sample").run();
        NdArray truth = CalibratedImage.toArray(sample.image("truth"));
        int count = truth.shape()[0];
        int pixels = truth.real().length / count;
        List<NdArray> rows = new ArrayList<>(List.of(truth));
        StringBuilder table =
                new StringBuilder(
                        count
                                + " MNIST test digits of "
                                + pixels
                                + " pixels, each from 200 measurements y = |u| + 2 tanh|u| +"
                                + " noise.\n"
                                + "Neither method is told that response. The error is the distance"
                                + " between unit-norm images.\n\n"
                                + "method  mean error  worst error  good  doubtful  failed "
                                + " seconds\n");
        for (String method : METHODS) {
            Result result =
                    Phaseless.reconstruct(sample.real())
                            .with("instrument", "matrix")
                            .with("matrix", sample.image("matrix"))
                            .with("prior", Priors.DIGITS)
                            .with("method", method)
                            .run();
            NdArray found = CalibratedImage.toArray(result.real());
            rows.add(found);
            DoubleSummaryStatistics errors =
                    IntStream.range(0, count)
                            .mapToDouble(i ->
                                    Vectors.directionError(
                                            found.vector(i, pixels),
                                            truth.vector(i, pixels),
                                            false))
                            .summaryStatistics();
            List<Verdict> verdicts =
                    result.report().images().stream().map(Assessment::verdict).toList();
            table.append(
                    String.format(
                            Locale.ROOT,
                            "%-6s  %10.3f  %11.3f  %4d  %8d  %6d  %7.1f\n",
                            method,
                            errors.getAverage(),
                            errors.getMax(),
                            Collections.frequency(verdicts, Verdict.GOOD),
                            Collections.frequency(verdicts, Verdict.DOUBTFUL),
                            Collections.frequency(verdicts, Verdict.FAILED),
                            result.report().seconds()));
        }
        Path picture = folder.resolve("digits.png");
        OutputFiles files = new OutputFiles(true);
        files.add(picture, path -> ImageIO.write(sheet(rows), "png", path.toFile()));
        files.write();
        return table
                + "\nThe rows of "
                + picture
                + " are the truth, the paper's method (mprg) and ours (auto).\n";
    }

    private static BufferedImage sheet(List<NdArray> rows) {
        int count = rows.getFirst().shape()[0];
        int side = rows.getFirst().shape()[1];
        int pitch = ZOOM * side + GAP;
        ByteProcessor sheet = new ByteProcessor(count * pitch + GAP, rows.size() * pitch + GAP);
        sheet.set(255);
        for (int row = 0; row < rows.size(); row++) {
            for (int i = 0; i < count; i++) {
                FloatProcessor digit =
                        new FloatProcessor(side, side, rows.get(row).vector(i, side * side));
                digit.resetMinAndMax();
                sheet.insert(
                        digit.convertToByte(true).resize(ZOOM * side, ZOOM * side),
                        GAP + i * pitch,
                        GAP + row * pitch);
            }
        }
        return sheet.getBufferedImage();
    }
}
