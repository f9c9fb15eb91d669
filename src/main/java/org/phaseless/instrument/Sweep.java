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

    private record Share(Instrument.Blocks blocks, float[] re, float[] im, float[] sum) {}

    @FunctionalInterface
    private interface Visit {
        double block(Share share, int block, int first, int count);
    }

    private final int measurements;
    private final int blockSize;
    private final int blocks;
    private final int fieldLength;
    private final List<Share> shares = new ArrayList<>();

    public Sweep(Instrument instrument) {
        measurements = instrument.measurements();
        fieldLength = instrument.fieldLength();
        blockSize = instrument.blockSize();
        blocks = Math.ceilDiv(measurements, blockSize);
        boolean large = measurements >= WORTH_THREADS || blocks >= FEWEST_BLOCKS_OF_ROWS;
        int padded = Math.ceilDiv(blockSize, Simd.LANES) * Simd.LANES;
        for (int i = 0; i < (large ? Math.min(blocks, MOST_SHARES) : 1); i++) {
            shares.add(
                    new Share(
                            instrument.newBlocks(),
                            new float[padded],
                            new float[padded],
                            new float[instrument.objectLength()]));
        }
    }

    public float[] forward(float[] x, float[] u) {
        visit((share, block, first, count) -> {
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
        return Vectors.moduli(forward(x, new float[fieldLength]), new float[measurements]);
    }

    public void adjoint(float[] u, float[] x) {
        visit((share, block, first, count) -> {
            System.arraycopy(u, first, share.re, 0, count);
            if (u.length > measurements) {
                System.arraycopy(u, measurements + first, share.im, 0, count);
            } else {
                Arrays.fill(share.im, 0);
            }
            share.blocks.adjoint(block, share.re, share.im, share.sum);
            return 0;
        });
        collect(x);
    }

    /**
     * Returns loss(A x) and writes its gradient, taking each block there and back while in cache.
     */
    public double gradient(float[] x, BlockLoss loss, float[] gradient) {
        double value =
                visit((share, block, first, count) -> {
                    share.blocks.forward(block, x, share.re, share.im);
                    double part = loss.apply(first, count, share.re, share.im);
                    share.blocks.adjoint(block, share.re, share.im, share.sum);
                    return part;
                });
        collect(gradient);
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

    private double visit(Visit visit) {
        int count = shares.size();
        double[] totals = new double[count];
        Parallel.forEach(
                count,
                i -> {
                    for (int block = (int) ((long) blocks * i / count);
                            block < (long) blocks * (i + 1) / count;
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
    private void collect(float[] result) {
        Parallel.forStretches(
                result.length,
                (from, to) -> {
                    Arrays.fill(result, from, to, 0);
                    for (Share share : shares) {
                        Vectors.add(result, from, 1, share.sum, from, to - from);
                        Arrays.fill(share.sum, from, to, 0);
                    }
                });
    }
}
