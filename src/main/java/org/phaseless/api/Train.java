package org.phaseless.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.prior.PriorCard;
import org.phaseless.train.Trainer;

/** Trains a prior, and writes it as a SavedModel with its prior.json. */
@Named(
        key = "train",
        summary =
                "Trains a variational autoencoder on images of one size, and saves its decoder as a"
                        + " prior.")
public record Train(
        @Option(
                        help =
                                "The images, all of one size: an IDX file, a TIFF stack or a .npy"
                                        + " array",
                        required = true,
                        setting = false)
                NdArray images,
        @Option(help = "Folder for the prior", required = true, setting = false) Path output,
        @Option(
                        help =
                                "What the prior describes: object is one whole object of a fixed"
                                        + " size",
                        initial = "object",
                        advanced = true)
                Kind kind,
        Trainer trainer,
        Execution execution)
        implements Command {

    /** The kinds of prior that can be trained. */
    public enum Kind {
        OBJECT
    }

    @Override
    public void reserve(OutputFiles files) {
        files.reserveFolder(output, PriorCard.FILE);
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        Trainer.Trained trained = trainer.train(images, execution.seed(), monitor);
        files.add(output, trained::writeTo);
        return new Outcome(
                Map.of(),
                null,
                List.of("Trained " + output + ": " + trained.card().training() + "."));
    }
}
