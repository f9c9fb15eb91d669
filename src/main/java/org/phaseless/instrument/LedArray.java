package org.phaseless.instrument;

import org.jspecify.annotations.Nullable;
import org.phaseless.BadInputException;
import org.phaseless.math.Vectors;
import org.phaseless.option.Distances;
import org.phaseless.option.Length;
import org.phaseless.option.Option;
import org.phaseless.option.Size;

/** A flat array of LEDs under the specimen, from which their angles follow. */
public record LedArray(
        @Option(
                        help =
                                "Without a table of LEDs: how many there are across and down, such"
                                        + " as 15x15",
                        advanced = true)
                @Nullable Size ledGrid,
        @Option(help = "The distance from one LED to the next, such as 4mm", advanced = true)
                @Nullable Length ledPitch,
        @Option(help = "The gap between the LEDs and the slide, such as 90mm", advanced = true)
                @Nullable Length ledDistance,
        @Option(
                        help =
                                "The order in which they are lit: row by row, back and forth, or"
                                        + " from the middle out (+x, +y, -x, -x, ...)",
                        initial = "raster",
                        advanced = true)
                Order ledOrder,
        @Option(
                        help = "Where the array's middle lies from the axis, along x and y",
                        initial = "0,0",
                        advanced = true)
                Distances ledOffset,
        @Option(
                        help = "The thickness of the slide that the light crosses, such as 1mm",
                        advanced = true)
                @Nullable Length slideThickness,
        @Option(
                        help = "The slide's refractive index",
                        initial = "1.52",
                        min = 1,
                        max = 5,
                        advanced = true)
                double slideIndex) {
    private static final int MOST = 100_000;

    /** The orders in which arrays are lit. */
    public enum Order {
        RASTER,
        SNAKE,
        SPIRAL
    }

    Microscope.Leds leds() {
        if (ledGrid == null || ledPitch == null || ledDistance == null) {
            throw new BadInputException(
                    "The option 'leds' is needed, or else 'led-grid', 'led-pitch' and"
                            + " 'led-distance'.");
        }
        if ((long) ledGrid.width() * ledGrid.height() > MOST
                || (ledOrder == Order.SPIRAL && ledGrid.width() != ledGrid.height())) {
            throw new BadInputException(
                    "The option 'led-grid' must have at most %,d LEDs, and be square for a spiral.",
                    MOST);
        }
        float[] offset = ledOffset.exactly("led-offset", 2);
        double[][] places = places(ledGrid);
        double pitch = ledPitch.micrometres();
        // A slide bends the light, so it counts for less than its thickness.
        double height =
                ledDistance.micrometres()
                        + (slideThickness == null ? 0 : slideThickness.micrometres() / slideIndex);
        return (down, right) -> {
            float[] y = Vectors.of(places.length, j -> places[j][0] * pitch + offset[1] - down);
            float[] x = Vectors.of(places.length, j -> places[j][1] * pitch + offset[0] - right);
            float[] inverse =
                    Vectors.of(y.length, j -> 1 / Math.hypot(Math.hypot(y[j], x[j]), height));
            return new float[][] {Vectors.product(y, inverse), Vectors.product(x, inverse)};
        };
    }

    /** Each LED's row and column, from the middle. */
    private double[][] places(Size grid) {
        double[][] places = new double[grid.width() * grid.height()][];
        int[] at = {0, 0};
        int turn = 0;
        int left = 1;
        for (int j = 0; j < places.length; j++) {
            int row = j / grid.width();
            int column =
                    ledOrder == Order.SNAKE && row % 2 == 1
                            ? grid.width() - 1 - j % grid.width()
                            : j % grid.width();
            double middle = grid.width() % 2 == 0 ? 0.5 : 0;
            places[j] =
                    ledOrder == Order.SPIRAL
                            ? new double[] {at[0] - middle, at[1] - middle}
                            : new double[] {
                                row - (grid.height() - 1) / 2.0, column - (grid.width() - 1) / 2.0
                            };
            at[1 - turn % 2] += turn % 4 < 2 ? 1 : -1;
            if (--left == 0) {
                turn++;
                left = 1 + turn / 2;
            }
        }
        return places;
    }
}
