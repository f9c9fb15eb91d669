import net.imglib2.type.numeric.complex.ComplexFloatType;
import org.phaseless.api.Phaseless;
import org.phaseless.api.Result;
import org.phaseless.image.CalibratedImage;

/** Recovers the sample cells from six coded patterns, through the Java API. */
public final class RecoverCells {
    private RecoverCells() {}

    public static void main(String[] arguments) {
        Result sample = Phaseless.command("sample").with("sample", "cells").run();
        Result result =
                Phaseless.reconstruct(sample.real())
                        .with("instrument", "coded")
                        .with("masks", sample.image("masks"))
                        .run();
        CalibratedImage<ComplexFloatType> cells = result.complex();
        System.out.println(result.report().worst().verdict() + ": " + cells.axis(0));
    }
}
