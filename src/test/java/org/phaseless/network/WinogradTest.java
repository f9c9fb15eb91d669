package org.phaseless.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.phaseless.Fixtures;

class WinogradTest {
    @Property(tries = 150, seed = "1")
    void itIsTheConvolutionWhateverElseIsInTheBatch(
            @ForAll @IntRange(min = 5, max = 21) int height,
            @ForAll @IntRange(min = 1, max = 5) int size,
            @ForAll @IntRange(min = 1, max = 3) int stride,
            @ForAll @IntRange(min = 2, max = 4) int tile,
            @ForAll boolean same,
            @ForAll boolean toFine) {
        Window rows = Window.of(height, size, stride, same), columns = Window.of(14, 3, 2, same);
        Assume.that(new ToomCook(rows, tile).isAccurate());
        float[] weights = Fixtures.gaussian(size * 3 * 5 * 11, 1);
        Filter filter =
                new Filter(rows, columns, 5, 11, (row, column) -> weights[11 * row + column]);
        int fine = 5 * filter.finePixels(), coarse = 11 * filter.coarsePixels();
        float[][] in =
                IntStream.range(0, 4)
                        .mapToObj(row -> Fixtures.gaussian(toFine ? coarse : fine, 2 + row))
                        .toArray(float[][]::new);
        float[][][] out = new float[3][in.length][toFine ? fine : coarse];
        PatchProduct.of(filter, toFine).add(in, out[0]);
        Winograd tiled = new Winograd(filter, toFine, tile);
        tiled.add(in, out[1]);
        for (int row = 0; row < in.length; row++) {
            assertThat(Fixtures.relativeError(out[1][row], out[0][row])).isLessThan(1e-5);
            tiled.add(new float[][] {in[row]}, new float[][] {out[2][row]});
            assertThat(out[2][row]).isEqualTo(out[1][row]);
        }
    }
}
