package org.phaseless.fiji;

import ij.IJ;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.real.FloatType;
import org.phaseless.image.Axis;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.Hyperstacks;
import org.scijava.Context;
import org.scijava.command.CommandService;
import org.scijava.module.Module;

/** What a Groovy or Python script does in Fiji. {@link MacroIT} runs it inside a host. */
public final class SciJavaScript {
    private SciJavaScript() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        CommandService commands = new Context().getService(CommandService.class);
        Module done =
                commands.run(
                                "org.phaseless.fiji.ReconstructCommand",
                                true,
                                "input",
                                CalibratedImage.real(
                                        HyperstackReader.read(
                                                IJ.openImage(arguments[0] + "/input.tif"))),
                                "instrument",
                                "matrix",
                                "matrix",
                                new File(arguments[0], "matrix.tif"),
                                "prior",
                                "digits",
                                "seed",
                                5,
                                "pixel_size",
                                "250nm")
                        .get();
        CalibratedImage<?> result = (CalibratedImage<?>) done.getOutput("result");
        System.out.println(
                "verdict " + done.getOutput("verdict") + ", " + describe(result.axis(0)));
        IJ.saveAsTiff(
                Hyperstacks.of("", CalibratedImage.toArray(result)), arguments[0] + "/scijava.tif");

        CalibratedImage<FloatType> object =
                new CalibratedImage<>(
                        ArrayImgs.floats(12, 10),
                        List.of(new Axis(Axis.X, 12, 0.5, "mm"), new Axis(Axis.Y, 10, 0.5, "mm")));
        CalibratedImage<?> masks =
                (CalibratedImage<?>)
                        commands.run(
                                        SimulateCommand.class,
                                        false,
                                        "input",
                                        object,
                                        "instrument",
                                        "coded")
                                .get()
                                .getOutput("masksImage");
        System.out.println(
                "operator "
                        + Arrays.toString(masks.dimensionsAsLongArray())
                        + " "
                        + describe(masks.axis(0)));
        System.exit(0);
    }

    private static String describe(Axis axis) {
        return axis.name() + " " + axis.step() + " " + axis.unit();
    }
}
