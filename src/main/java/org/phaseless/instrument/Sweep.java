package org.phaseless.instrument;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.phaseless.math.BlockLoss;
import org.phaseless.math.Parallel;
import org.phaseless.math.Simd;
import org.phaseless.math.Vectors;

/**
 * Runs an instrument over all its blocks. A large one is split into shares that threads take, by a
 * rule that does not depend on their number. One instance serves one solver.
 */
public final class Sweep implements BatchMap {
    private static final int MOST_SHARES = 8;

    /** Fewer pixels times blocks than this take less time than waking a thread. */
    private static final long WORTH_THREADS = 1 << 15;

    private static final int FEWEST_BLOCKS_OF_ROWS = 16;

    /**
     * Threads share the work inside a block of this size, which saves a copy of the object for
     * each.
     */
    private static final int LARGE_BLOCK = 1 << 17;

    private static final class Share {
        private final Instrument.Blocks blocks;
        private final float[] re;
        private final float[] im;

        /** Empty until the first way back. */
        private float[] sum = new float[0];

        Share(Instrument.Blocks blocks, int size) {
            this.blocks = blocks;
            re = new float[size];
            im = new float[size];
        }

        float[] moduli(int block, float[] x, int count) {
            blocks.forward(block, x, re, im);
            Parallel.forStretches(
                    count,
                    (from, to) -> {
                        for (int i = from; i < to; i++) {
                            re[i] = (float) Math.sqrt(re[i] * re[i] + im[i] * im[i]);
                        }
                    });
            return re;
        }

        void adjoint(int block, int objectLength) {
            sum = sum.length == 0 ? new float[objectLength] : sum;
            blocks.adjoint(block, re, im, sum);
        }
    }

    /**
     * Takes the moduli of the measurements from the first on, which are at the start of an array.
     */
    @FunctionalInterface
    public interface Reader {
        void read(int first, int count, float[] moduli);

        static Reader into(float[] all) {
            return (first, count, moduli) -> System.arraycopy(moduli, 0, all, first, count);
        }
    }

    @FunctionalInterface
    private interface Visit {
        double block(Share share, int block, int first, int count);
    }

    private final int measurements;
    private final int blockSize;
    private final int blocks;

    private final int groups;
    private final List<Share> shares = new ArrayList<>();

    public Sweep(Instrument instrument) {
        measurements = instrument.measurements();

        blockSize = instrument.blockSize();
        blocks = Math.ceilDiv(measurements, blockSize);
        groups = Math.clamp(2L * measurements / instrument.pixels(), 1, blocks);
        boolean large =
                blockSize < LARGE_BLOCK
                        && (measurements >= WORTH_THREADS || blocks >= FEWEST_BLOCKS_OF_ROWS);
        int padded = Math.ceilDiv(blockSize, Simd.LANES) * Simd.LANES;
        for (int i = 0; i < (large ? Math.min(blocks, MOST_SHARES) : 1); i++) {
            shares.add(new Share(instrument.newBlocks(), padded));
        }
    }

    public float[] forward(float[] x, float[] u) {
        visit(
                0,
                blocks,
                (share, block, first, count) -> {
                    share.blocks.forward(block, x, share.re, share.im);
                    System.arraycopy(share.re, 0, u, first, count);
                    if (u.length > measurements) {
                        System.arraycopy(share.im, 0, u, measurements + first, count);
                    }
                    return 0;
                });
        return u;
    }

    /** Returns |A x| in a new array. */
    public float[] amplitudes(float[] x) {
        return amplitudes(x, new float[measurements]);
    }

    /** Writes |A x|. */
    public float[] amplitudes(float[] x, float[] out) {
        read(List.of(x), List.of(Reader.into(out)));
        return out;
    }

    /** Shows each object's |A x| to its reader, in their order, while a block is in cache. */
    public void read(List<float[]> objects, List<Reader> readers) {
        visit(
                0,
                blocks,
                (share, block, first, count) -> {
                    for (int i = 0; i < objects.size(); i++) {
                        readers.get(i)
                                .read(first, count, share.moduli(block, objects.get(i), count));
                    }
                    return 0;
                });
    }

    public void adjoint(float[] u, float[] x) {
        visit(
                0,
                blocks,
                (share, block, first, count) -> {
                    System.arraycopy(u, first, share.re, 0, count);
                    if (u.length > measurements) {
                        System.arraycopy(u, measurements + first, share.im, 0, count);
                    } else {
                        Arrays.fill(share.im, 0);
                    }
                    share.adjoint(block, x.length);
                    return 0;
                });
        collect(x, shares.size());
    }

    /**
     * Returns loss(A x) and writes its gradient, taking each block there and back while in cache.
     */
    public double gradient(float[] x, BlockLoss loss, float[] gradient) {
        return gradient(0, blocks, x, loss, gradient);
    }

    /** The same for one of the {@link #groups}. */
    public double gradient(int group, float[] x, BlockLoss loss, float[] gradient) {
        return gradient(
                (int) ((long) blocks * group / groups),
                (int) (blocks * (group + 1L) / groups),
                x,
                loss,
                gradient);
    }

    /** How many runs of blocks there are, each with a measurement or more for every two pixels. */
    public int groups() {
        return groups;
    }

    private double gradient(int from, int to, float[] x, BlockLoss loss, float[] gradient) {
        double value =
                visit(
                        from,
                        to,
                        (share, block, first, count) -> {
                            share.blocks.forward(block, x, share.re, share.im);
                            double part = loss.apply(first, count, share.re, share.im);
                            share.adjoint(block, x.length);
                            return part;
                        });
        collect(gradient, sharesFor(to - from));
        return value;
    }

    @Override
    public void forward(float[][] x, float[][] u) {
        for (int row = 0; row < x.length; row++) {
            forward(x[row], u[row]);
        }
    }

    @Override
    public void adjoint(float[][] u, float[][] x) {
        for (int row = 0; row < x.length; row++) {
            adjoint(u[row], x[row]);
        }
    }

    private int sharesFor(int some) {
        return some == blocks ? shares.size() : Math.clamp(some / 4, 1, shares.size());
    }

    private double visit(int from, int to, Visit visit) {
        int count = sharesFor(to - from);
        double[] totals = new double[count];
        Parallel.forEach(
                count,
                i -> {
                    for (int block = from + (int) ((long) (to - from) * i / count);
                            block < from + (to - from) * (i + 1L) / count;
                            block++) {
                        int first = block * blockSize;
                        totals[i] +=
                                visit.block(
                                        shares.get(i),
                                        block,
                                        first,
                                        Math.min(blockSize, measurements - first));
                    }
                });
        double total = 0;
        for (double part : totals) {
            total += part;
        }
        return total;
    }

    /** Adds up the shares' sums, and clears them for the next sweep. */
    private void collect(float[] result, int count) {
        Parallel.forStretches(
                result.length,
                (from, to) -> {
                    System.arraycopy(shares.getFirst().sum, from, result, from, to - from);
                    for (int i = 0; i < count; i++) {
                        if (i > 0) {
                            Vectors.add(result, from, 1, shares.get(i).sum, from, to - from);
                        }
                        Arrays.fill(shares.get(i).sum, from, to, 0);
                    }
                });
    }
}
