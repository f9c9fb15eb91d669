package org.phaseless.math;

import static jdk.incubator.vector.FloatVector.fromArray;
import static org.phaseless.math.Simd.LANES;
import static org.phaseless.math.Simd.SPECIES;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/**
 * Turns rows of a plane into a strip and back. Squares of one vector's width are transposed in
 * log2(LANES) stages, each of which exchanges blocks of lanes between pairs of rows.
 */
final class Transposer {
    private static final int STAGES = Integer.numberOfTrailingZeros(LANES);
    private static final List<VectorShuffle<Float>> SWAPS =
            IntStream.range(0, STAGES)
                    .mapToObj(k -> VectorShuffle.fromOp(SPECIES, lane -> lane ^ (1 << k)))
                    .toList();
    private static final List<VectorMask<Float>> UPPER =
            LongStream.of(0xaaaa_aaaaL, 0xcccc_ccccL, 0xf0f0_f0f0L, 0xff00_ff00L, 0xffff_0000L)
                    .limit(STAGES)
                    .mapToObj(bits -> VectorMask.fromLong(SPECIES, bits))
                    .toList();

    private static final VectorShuffle<Float> SWAP_ONES = SWAPS.get(0);
    private static final VectorShuffle<Float> SWAP_TWOS = SWAPS.get(1);
    private static final VectorMask<Float> ODD_ONES = UPPER.get(0);
    private static final VectorMask<Float> ODD_TWOS = UPPER.get(1);

    private Transposer() {}

    /** Fills the strip from so many rows of this width, at most a vector's width of them. */
    static void gather(float[] plane, int from, int width, int count, float[] strip) {
        int squares = count == LANES ? width / LANES : 0;
        fours(squares, plane, from, width, strip, Simd.START, 0);
        for (int k = 2; k < STAGES; k++) {
            stage(k, squares, strip);
        }
        for (int x = squares * LANES; x < width; x++) {
            for (int row = 0; row < count; row++) {
                strip[Strip.at(x) + row] = plane[from + row * width + x];
            }
        }
    }

    /** The inverse of {@link #gather}, which overwrites the strip. */
    static void scatter(float[] strip, float[] plane, int to, int width, int count) {
        int squares = count == LANES ? width / LANES : 0;
        for (int k = 2; k < STAGES; k++) {
            stage(k, squares, strip);
        }
        fours(squares, strip, Simd.START, 0, plane, to, width);
        for (int x = squares * LANES; x < width; x++) {
            for (int row = 0; row < count; row++) {
                plane[to + row * width + x] = strip[Strip.at(x) + row];
            }
        }
    }

    /** The first two stages at once, which all vectors have. A width of 0 stands for a strip. */
    private static void fours(
            int squares, float[] in, int from, int inWidth, float[] out, int to, int outWidth) {
        int inRow = inWidth == 0 ? LANES : inWidth, inSquare = inWidth == 0 ? LANES * LANES : LANES;
        int outRow = outWidth == 0 ? LANES : outWidth,
                outSquare = outWidth == 0 ? LANES * LANES : LANES;
        for (int row = 0; row < LANES; row += 4) {
            for (int i = from + row * inRow, o = to + row * outRow, left = squares;
                    left > 0;
                    left--, i += inSquare, o += outSquare) {
                FloatVector a = fromArray(SPECIES, in, i),
                        b = fromArray(SPECIES, in, i + inRow),
                        c = fromArray(SPECIES, in, i + 2 * inRow),
                        d = fromArray(SPECIES, in, i + 3 * inRow);
                FloatVector ab = b.blend(a, ODD_ONES).rearrange(SWAP_ONES),
                        cd = d.blend(c, ODD_ONES).rearrange(SWAP_ONES);
                a = a.blend(ab, ODD_ONES);
                b = ab.blend(b, ODD_ONES);
                c = c.blend(cd, ODD_ONES);
                d = cd.blend(d, ODD_ONES);
                FloatVector ac = c.blend(a, ODD_TWOS).rearrange(SWAP_TWOS),
                        bd = d.blend(b, ODD_TWOS).rearrange(SWAP_TWOS);
                a.blend(ac, ODD_TWOS).intoArray(out, o);
                b.blend(bd, ODD_TWOS).intoArray(out, o + outRow);
                ac.blend(c, ODD_TWOS).intoArray(out, o + 2 * outRow);
                bd.blend(d, ODD_TWOS).intoArray(out, o + 3 * outRow);
            }
        }
    }

    /** A later stage, in place. */
    private static void stage(int k, int squares, float[] strip) {
        VectorShuffle<Float> swap = SWAPS.get(k);
        VectorMask<Float> upper = UPPER.get(k);
        for (int pair = 0; pair < LANES / 2; pair++) {
            for (int i = Strip.at(pair + (pair >> k << k)), left = squares;
                    left > 0;
                    left--, i += LANES * LANES) {
                FloatVector a = fromArray(SPECIES, strip, i),
                        b = fromArray(SPECIES, strip, i + (LANES << k));
                FloatVector crossing = b.blend(a, upper).rearrange(swap);
                a.blend(crossing, upper).intoArray(strip, i);
                crossing.blend(b, upper).intoArray(strip, i + (LANES << k));
            }
        }
    }
}
