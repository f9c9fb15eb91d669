package org.phaseless.fiji;

import ij.ImagePlus;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import net.imglib2.RandomAccessibleInterval;
import org.jspecify.annotations.Nullable;
import org.phaseless.Monitor;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;
import org.phaseless.image.Plots;
import org.phaseless.protocol.Field;
import org.phaseless.protocol.Message;
import org.phaseless.protocol.StoredSchema;
import org.scijava.Cancelable;
import org.scijava.app.StatusService;
import org.scijava.command.Command;
import org.scijava.convert.ConvertService;
import org.scijava.plugin.Parameter;
import org.scijava.util.ClassUtils;
import org.scijava.util.Types;

/**
 * What the SciJava commands do. The build generates them, with a field for each option. An array is
 * an ImgLib2 image, a Dataset, an ImagePlus or a path. Images come back as {@link
 * CalibratedImage}s.
 */
public abstract class SciJavaCommand implements Command, Cancelable {
    /** It is not on Maven Central, so it is known only by name, through the host's converters. */
    private static final String DATASET = "net.imagej.Dataset";

    @Parameter(required = false)
    private @Nullable ConvertService converter;

    @Parameter(required = false)
    private @Nullable StatusService status;

    private final String command;
    private final List<Field> fields;
    private volatile @Nullable String cancelReason;

    SciJavaCommand(String command) {
        this.command = command;
        fields = StoredSchema.read(command);
    }

    @Override
    public void run() {
        Map<String, String> options = new LinkedHashMap<>();
        Map<String, NdArray> arrays = new HashMap<>();
        for (Field field : fields) {
            Object value = ClassUtils.getValue(Types.field(getClass(), field.key()), this);
            if (value instanceof RandomAccessibleInterval<?> || value instanceof ImagePlus) {
                arrays.put(field.name(), toArray(value));
                options.put(field.name(), Field.IN_MEMORY);
            } else if (value != null && !value.toString().isBlank()) {
                options.put(field.name(), value.toString());
            }
        }
        try {
            publish(WorkerClient.SHARED.run(command, options, arrays, new StatusMonitor(), false));
        } catch (CancellationException e) {
            cancel("Phaseless was cancelled.");
        }
    }

    private NdArray toArray(Object image) {
        // A Dataset's axes can be read only from its ImagePlus form.
        Object plain =
                datasetClass()
                        .filter(type -> type.isInstance(image))
                        .flatMap(type -> convert(image, ImagePlus.class))
                        .orElse(image);
        return plain instanceof ImagePlus imagePlus
                ? HyperstackReader.read(imagePlus)
                : CalibratedImage.toArray((RandomAccessibleInterval<?>) plain);
    }

    private void publish(WorkerClient.Reply reply) {
        // An output cannot have an option's name.
        reply.images().values().removeIf(Plots::isPlot);
        reply.images()
                .forEach((name, array) ->
                        set(
                                fields.stream().anyMatch(field -> field.name().equals(name))
                                        ? name + "Image"
                                        : name,
                                CalibratedImage.of(array)));
        reply.images().entrySet().stream()
                .findFirst()
                .flatMap(main ->
                        datasetClass()
                                .flatMap(type ->
                                        convert(
                                                Hyperstacks.of(main.getKey(), main.getValue()),
                                                type)))
                .ifPresent(dataset -> set("dataset", dataset));
        if (!reply.rows().isEmpty()) {
            set("verdict", reply.summary().get(Message.PROPERTY + "verdict"));
            set("reason", reply.summary().get(Message.PROPERTY + "reason"));
            set("json", reply.summary().get("report"));
        }
    }

    private void set(String output, Object value) {
        ClassUtils.setValue(Types.field(getClass(), output), this, value);
    }

    private static Optional<Class<?>> datasetClass() {
        return Optional.ofNullable(Types.load(DATASET));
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
