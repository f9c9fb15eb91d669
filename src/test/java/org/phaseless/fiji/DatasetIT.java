package org.phaseless.fiji;

import static org.assertj.core.api.Assertions.assertThat;

import ij.IJ;
import ij.ImagePlus;
import java.util.concurrent.ExecutionException;
import net.imagej.Dataset;
import org.junit.jupiter.api.Test;
import org.scijava.Context;
import org.scijava.command.CommandService;
import org.scijava.convert.AbstractConverter;
import org.scijava.convert.ConvertService;
import org.scijava.convert.Converter;
import org.scijava.module.Module;
import org.scijava.plugin.PluginInfo;

class DatasetIT {
    /** Stands for the converter that Fiji has. */
    public static final class ToImagePlus extends AbstractConverter<Dataset, ImagePlus> {
        @Override
        public <T> T convert(Object value, Class<T> type) {
            return type.cast(((Dataset) value).source());
        }

        @Override
        public Class<Dataset> getInputType() {
            return Dataset.class;
        }

        @Override
        public Class<ImagePlus> getOutputType() {
            return ImagePlus.class;
        }
    }

    /** Stands for its inverse. */
    public static final class ToDataset extends AbstractConverter<ImagePlus, Dataset> {
        @Override
        public <T> T convert(Object value, Class<T> type) {
            return type.cast(new Dataset((ImagePlus) value));
        }

        @Override
        public Class<ImagePlus> getInputType() {
            return ImagePlus.class;
        }

        @Override
        public Class<Dataset> getOutputType() {
            return Dataset.class;
        }
    }

    @Test
    void aDatasetKeepsItsCalibrationThroughTheHostsConverters()
            throws InterruptedException, ExecutionException {
        System.setProperty("phaseless.home", Host.FOLDER.resolve("lib/phaseless").toString());
        ImagePlus object = IJ.createImage("object", "32-bit ramp", 8, 4, 1);
        object.getCalibration().setUnit("mm");
        object.getCalibration().pixelWidth = 0.5;
        try (Context context = new Context(CommandService.class, ConvertService.class)) {
            context.getPluginIndex().add(new PluginInfo<>(ToImagePlus.class, Converter.class));
            context.getPluginIndex().add(new PluginInfo<>(ToDataset.class, Converter.class));
            Module done =
                    context.getService(CommandService.class)
                            .run(
                                    SimulateCommand.class,
                                    true,
                                    "input",
                                    new Dataset(object),
                                    "instrument",
                                    "coded")
                            .get();
            ImagePlus measured = ((Dataset) done.getOutput("dataset")).source();
            assertThat(measured.getCalibration().pixelWidth).isEqualTo(0.25);
            assertThat(measured.getCalibration().getUnit()).isEqualTo("1/mm");
        }
    }
}
