package org.phaseless.method;

import java.util.List;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Supplier;
import org.phaseless.Monitor;
import org.phaseless.image.NdArray;

/** Adds up the progress of a job's parts, and ends them when the job is cancelled. */
public final class Progress {
    private static final double REPORT_EVERY = 0.005;

    private final Monitor monitor;
    private final DoubleAdder total;
    private final double share;
    private double reported;

    public Progress(Monitor monitor) {
        this(monitor, new DoubleAdder(), 1);
    }

    private Progress(Monitor monitor, DoubleAdder total, double share) {
        this.monitor = monitor;
        this.total = total;
        this.share = share;
    }

    /** A part of this work, for one thread. */
    public Progress part(double fraction) {
        return new Progress(monitor, total, share * fraction);
    }

    void checkCancelled() {
        monitor.checkCancelled();
    }

    Monitor monitor() {
        return monitor;
    }

    /** The same work, without previews. */
    Progress hidden() {
        return new Progress(new Monitor.Part(monitor, 0, 1, false), total, share);
    }

    /** Offers the object so far as a preview. */
    void show(Problem problem, Supplier<float[]> x, double residual) {
        monitor.preview(
                () -> NdArray.stack(problem.instrument().objectAxes(), List.of(x.get())), residual);
    }

    /** Says that this fraction of the part is done, and checks for cancellation. */
    synchronized void reach(double fraction) {
        checkCancelled();
        if (fraction >= reported + REPORT_EVERY || (fraction == 1 && reported < 1)) {
            total.add(share * (fraction - reported));
            reported = fraction;
            monitor.progress(Math.min(1, total.sum()), "Reconstructing");
        }
    }
}
