package org.phaseless.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.instrument.InstrumentSetup;
import org.phaseless.io.OutputFiles;
import org.phaseless.method.Method;
import org.phaseless.method.Search;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.option.Region;
import org.phaseless.prior.LearntPrior;

/** Recovers objects from phaseless measurements, and judges each. */
@Named(
        key = "reconstruct",
        summary = "Recovers objects from phaseless measurements, and says how far to trust each.")
public record Reconstruct(
        @Option(
                        help =
                                "The measurements. A leading extra axis means separate images, and"
                                        + " NaN means not measured",
                        required = true,
                        setting = false)
                NdArray input,
        @Option(help = "How they were made", required = true) InstrumentSetup instrument,
        ObjectOptions object,
        Detection detection,
        @Option(help = "How to search", initial = "auto", advanced = true) Method method,
        Search search,
        GeometryOptions geometry,
        PhaseOptions phase,
        @Option(
                        help =
                                "A rectangle of the frames to solve by itself: x,y,width,height. In"
                                        + " Fiji it is the input's selection",
                        advanced = true)
                @Nullable Region region,
        Destinations to,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        to.reserve(files, phase.refocus() != null);
        files.reserveFile(geometry.saveInstrument(), ".npz");
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        try (LearntPrior learnt = object.openPrior()) {
            return new Reconstruction(this, learnt).run(settings, monitor, files);
        }
    }
}
