package org.phaseless.api;

import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;
import org.phaseless.io.ArrayFiles;
import org.phaseless.io.ImageFolders;
import org.phaseless.io.OutputFiles;
import org.phaseless.option.ImageSet;
import org.phaseless.option.Named;
import org.phaseless.option.Option;
import org.phaseless.train.PriorFolder;
import org.phaseless.train.Trainer;

/** Trains a prior, and writes it as a SavedModel with its prior.json and a model card. */
@Named(
        key = "train",
        summary = "Trains a prior on your own images: of objects of one size, or of whole fields.")
public record Train(
        @Option(
                        help = "The images: a folder, a stack, a .npy array or an IDX file",
                        required = true,
                        setting = false)
                ImageSet images,
        @Option(
                        help =
                                "Folder for the prior. It holds the best weights so far while"
                                        + " training goes on",
                        required = true,
                        setting = false)
                Path output,
        Trainer trainer,
        @Option(
                        help =
                                "Go on with the training that was stopped in that folder, with the"
                                        + " same options",
                        initial = "false",
                        advanced = true,
                        setting = false)
                boolean resume,
        Execution execution)
        implements Command {
    @Override
    public void reserve(OutputFiles files) {
        // The folder is written as training goes, and claims its own place.
    }

    @Override
    public Outcome run(Map<String, Object> settings, Monitor monitor, OutputFiles files) {
        PriorFolder folder = new PriorFolder(output, execution.overwrite(), resume);
        Map<String, Supplier<NdArray>> sources = new LinkedHashMap<>();
        if (new File(images.text()).isDirectory()) {
            ImageFolders.list(Path.of(images.text()), true)
                    .forEach(file -> sources.put(file.toString(), () -> ArrayFiles.read(file)));
        } else {
            sources.put(images.text(), images.whole());
        }
        return new Outcome(
                Map.of(), null, trainer.train(sources, folder, execution.seed(), monitor));
    }
}
