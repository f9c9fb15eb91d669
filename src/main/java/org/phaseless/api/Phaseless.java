package org.phaseless.api;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.type.numeric.ComplexType;
import org.phaseless.Monitor;
import org.phaseless.image.CalibratedImage;
import org.phaseless.image.NdArray;
import org.phaseless.option.Schema;
import org.phaseless.protocol.Field;

/**
 * Phaseless for Java programs, over ImgLib2. Options have the command line's names:
 *
 * {@snippet :
 * Result result = Phaseless.reconstruct(measurements)
 *         .with("instrument", "matrix")
 *         .with("matrix", matrix)
 *         .with("prior", "digits")
 *         .run();
 * }
 *
 * <p>The JVM needs {@code --add-modules jdk.incubator.vector}. Bad input throws {@link
 * BadInputException}, and a cancelled job {@link CancellationException}.
 */
public final class Phaseless {
    private final String command;
    private final Map<String, String> options;
    private final Map<String, NdArray> arrays;

    private Phaseless(String command, Map<String, String> options, Map<String, NdArray> arrays) {
        this.command = command;
        this.options = options;
        this.arrays = arrays;
    }

    /** Any command of the command line: reconstruct, simulate, train or sample. */
    public static Phaseless command(String key) {
        return new Phaseless(Schema.key(Runner.command(key)), Map.of(), Map.of());
    }

    public static Phaseless reconstruct(
            RandomAccessibleInterval<? extends ComplexType<?>> measurements) {
        return command("reconstruct").with("input", measurements);
    }

    public static Phaseless simulate(RandomAccessibleInterval<? extends ComplexType<?>> object) {
        return command("simulate").with("input", object);
    }

    /**
     * This job with one more option. An image is copied, with its axes if it is a {@link
     * CalibratedImage}; any other value, such as a number or a path, stands for its text.
     */
    public Phaseless with(String option, Object value) {
        Field.named(Schema.of(Runner.command(command)), option);
        Map<String, String> moreOptions = new LinkedHashMap<>(options);
        Map<String, NdArray> moreArrays = new HashMap<>(arrays);
        moreArrays.remove(option);
        if (value instanceof RandomAccessibleInterval<?> image) {
            moreArrays.put(option, CalibratedImage.toArray(image));
        }
        moreOptions.put(
                option,
                moreArrays.containsKey(option)
                        ? Field.IN_MEMORY
                        : value instanceof Enum<?> constant
                                ? Schema.word(constant)
                                : value.toString());
        return new Phaseless(command, moreOptions, moreArrays);
    }

    public Result run() {
        return run(Monitor.NONE);
    }

    /** Runs the job under a monitor, which can cancel it. */
    public Result run(Monitor monitor) {
        return new Result(Runner.run(command, options, arrays, monitor));
    }
}
