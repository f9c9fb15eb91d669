package org.phaseless.fiji;

import ij.ImagePlus;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import net.imglib2.RandomAccessibleInterval;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.protocol.Field;
import org.phaseless.protocol.Message;
import org.phaseless.protocol.StoredSchema;
import org.scijava.Cancelable;
import org.scijava.ItemIO;
import org.scijava.app.StatusService;
import org.scijava.command.Command;
import org.scijava.convert.ConvertService;
import org.scijava.module.DefaultMutableModule;
import org.scijava.module.DefaultMutableModuleItem;
import org.scijava.plugin.Parameter;

/**
 * A SciJava command whose inputs are a Phaseless command's options, by the same names. An array is
 * an ImgLib2 image, a Dataset, an ImagePlus or a path. Images come back as {@link
 * CalibratedImage}s.
 */
abstract class SciJavaCommand extends DefaultMutableModule implements Command, Cancelable {
    /** It is not on Maven Central, so it is known only by name, through the host's converters. */
    private static final String DATASET = "net.imagej.Dataset";

    @Parameter(required = false)
    private @Nullable ConvertService converter;

    @Parameter(required = false)
    private @Nullable StatusService status;

    private final String command;
    private final Map<String, String> images;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private volatile @Nullable String cancelReason;

    /**
     * Declares the command's outputs.
     *
     * @param images the output that each of the job's images becomes; it may not be named like an
     *     input
     */
    @SuppressWarnings("this-escape") // Inputs must exist before SciJava assigns them.
    SciJavaCommand(String command, Map<String, String> images, List<String> texts) {
        this.command = command;
        this.images = images;
        StoredSchema.read(command).forEach(field -> fields.putIfAbsent(field.name(), field));
        for (Field field : fields.values()) {
            Class<?> type =
                    switch (field.kind()) {
                        case FLAG -> Boolean.class;
                        case INTEGER -> Number.class;
                        case NUMBER -> Double.class;
                        case CHOICE, TEXT -> String.class;
                        case FILE, ARRAY -> Object.class;
                    };
            addItem(field.name(), type, ItemIO.INPUT, field.help());
        }
        new TreeSet<>(images.values())
                .forEach(name -> addItem(name, CalibratedImage.class, ItemIO.OUTPUT, ""));
        texts.forEach(name -> addItem(name, String.class, ItemIO.OUTPUT, ""));
        addItem(
                "dataset",
                Object.class,
                ItemIO.OUTPUT,
                "The main image as a Dataset, where the host has that class");
    }

    private <T> void addItem(String name, Class<T> type, ItemIO direction, String help) {
        DefaultMutableModuleItem<T> item = new DefaultMutableModuleItem<>(this, name, type);
        item.setIOType(direction);
        item.setDescription(help);
        item.setRequired(false);
        // SciJava would otherwise fill an input that was left out with its last value, or with
        // zero.
        item.setPersisted(false);
        item.setAutoFill(false);
        if (direction == ItemIO.INPUT) {
            addInput(item);
            resolveInput(name);
        } else {
            addOutput(item);
        }
    }

    @Override
    public void run() {
        Map<String, String> options = new LinkedHashMap<>();
        Map<String, NdArray> arrays = new HashMap<>();
        for (String name : fields.keySet()) {
            Object value = getInput(name);
            if (value instanceof RandomAccessibleInterval<?> || value instanceof ImagePlus) {
                arrays.put(name, toArray(value));
                options.put(name, "(an image in memory)");
            } else if (value != null) {
                options.put(name, value.toString());
            }
        }
        try {
            publish(WorkerClient.SHARED.run(command, options, arrays, new StatusMonitor()));
        } catch (CancellationException e) {
            cancel("Phaseless was cancelled.");
        }
    }

    @Override
    public void setInput(String name, @Nullable Object value) {
        Field.named(List.copyOf(fields.values()), name);
        super.setInput(name, value);
    }

    private NdArray toArray(Object image) {
        // A Dataset's axes can be read only from its ImagePlus form.
        Object plain =
                datasetClass().filter(type -> type.isInstance(image)).isPresent()
                        ? convert(image, ImagePlus.class).orElse(image)
                        : image;
        return plain instanceof ImagePlus imagePlus
                ? HyperstackReader.read(imagePlus)
                : CalibratedImage.toArray((RandomAccessibleInterval<?>) plain);
    }

    private void publish(WorkerClient.Reply reply) {
        reply.images()
                .forEach((name, array) -> setOutput(images.get(name), CalibratedImage.of(array)));
        reply.images().entrySet().stream()
                .findFirst()
                .flatMap(main ->
                        datasetClass()
                                .flatMap(type ->
                                        convert(
                                                Hyperstacks.of(main.getKey(), main.getValue()),
                                                type)))
                .ifPresent(dataset -> setOutput("dataset", dataset));
        if (!reply.rows().isEmpty()) {
            setOutput("verdict", reply.summary().get(Message.PROPERTY + "verdict"));
            setOutput("reason", reply.summary().get(Message.PROPERTY + "reason"));
            setOutput("json", reply.summary().get("report"));
        }
    }

    private static Optional<Class<?>> datasetClass() {
        try {
            return Optional.of(Class.forName(DATASET));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private Optional<Object> convert(Object value, Class<?> type) {
        return Optional.ofNullable(
                converter != null && converter.supports(value, type)
                        ? converter.convert(value, type)
                        : null);
    }

    @Override
    public boolean isCanceled() {
        return cancelReason != null;
    }

    @Override
    public void cancel(@Nullable String reason) {
        cancelReason = Objects.requireNonNullElse(reason, "");
    }

    @Override
    public @Nullable String getCancelReason() {
        return cancelReason;
    }

    private final class StatusMonitor implements Monitor {
        @Override
        public void progress(double fraction, String stage) {
            if (status != null) {
                status.showStatus((int) (100 * fraction), 100, "Phaseless: " + stage);
            }
        }

        @Override
        public boolean cancelled() {
            return isCanceled();
        }
    }
}
