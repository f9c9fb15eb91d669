package org.phaseless.instrument;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.phaseless.math.Grid;
import org.phaseless.math.Parameter;
import org.phaseless.math.Plane;
import org.phaseless.math.Quantiles;
import org.phaseless.math.Vectors;

/**
 * Through focus: frame j is the object's field after a distance z_j, by the angular spectrum
 * method, moved sideways by the drift of that frame. A lamp's light comes from a disc of
 * directions, and each gives nearly the same frame, moved by z_j times its slope; so the frame is
 * blurred by a disc.
 */
public final class Propagation extends Optics {
    private final Light light;
    private final double condenser;
    private final Parameter distances;
    private final Parameter down;
    private final Parameter right;
    private final float[] pupil;
    private final float[] axial;
    private final float[] alongY;
    private final float[] alongX;
    private final Plane spectrum;
    private final Plane sum;
    private final Map<Integer, float[]> discs = new ConcurrentHashMap<>();

    /**
     * Frames of one size, on a grid with a margin that no frame sees. The condenser is the lamp's
     * numerical aperture.
     */
    public Propagation(Light light, double condenser, Grid frame, Grid grid, float[] z) {
        super(z.length, grid, Window.corner(frame), grid, Window.corner(frame));
        this.light = light;
        this.condenser = condenser;
        float[] far = Vectors.moduli(z, new float[z.length]);
        double longest = Quantiles.of(far).at(1);

        float[] nearest = new float[z.length];
        nearest[
                        IntStream.range(0, z.length)
                                .boxed()
                                .min(Comparator.comparingDouble(j -> far[j]))
                                .orElseThrow()] =
                1;
        // A longer distance and a weaker phase look alike, so the common scale is as the user says.
        distances =
                new Parameter(Parameter.Layout.PER_FRAME, z, 0.02 * longest)
                        .fixing(nearest)
                        .fixing(z);
        double drift = 0.01 * frame.shorterSide();
        down =
                new Parameter(Parameter.Layout.PER_FRAME, new float[z.length], drift)
                        .fixing(nearest);
        right =
                new Parameter(Parameter.Layout.PER_FRAME, new float[z.length], drift)
                        .fixing(nearest);
        pupil = light.pupil(grid);
        Vectors.scale(pupil, 1.0 / grid.size());
        // Oblique light travels farther: this is the mean over the disc, to second order.
        double obliquity = 1 + Math.pow(condenser / light.index(), 2) / 2;
        axial = grid.spectrum((y, x) -> obliquity * light.axial(y, x));
        alongY = grid.spectrum((y, _) -> -y);
        alongX = grid.spectrum((_, x) -> -x);
        spectrum = new Plane(grid);
        sum = new Plane(grid);
    }

    public Light light() {
        return light;
    }

    public double condenser() {
        return condenser;
    }

    /** In micrometres. */
    public Parameter distances() {
        return distances;
    }

    /** The drift down and to the right, in pixels. */
    public List<Parameter> drift() {
        return List.of(down, right);
    }

    @Override
    public List<Parameter> geometry() {
        return List.of(distances, down, right);
    }

    @Override
    public boolean isCoherent() {
        return condenser == 0;
    }

    @Override
    public Plane visible(Plane x) {
        return x.copy().forward().weigh(pupil).backward();
    }

    @Override
    void begin(Plane x) {
        spectrum.set(x).forward().weigh(pupil);
        sum.fill(0);
    }

    @Override
    void end(Plane gradient) {
        gradient.set(sum).weigh(pupil).backward();
    }

    @Override
    void blur(int frame, float[] intensity, Path path) {
        if (condenser > 0) {
            float[] imaginary = ((PlanePath) path).turns;
            Arrays.fill(imaginary, 0);
            new Plane(grid(), intensity, imaginary)
                    .forward()
                    .weigh(discs.computeIfAbsent(frame, this::disc))
                    .backward();
        }
    }

    /**
     * The spectrum of a frame's disc, 2 J1(t) / t, as the mean of cos(t s) over the disc's chords.
     */
    private float[] disc(int frame) {
        double sine = condenser / light.index();
        double radius =
                Math.abs(distances.nominal()[frame]) / light.pixel() * sine * (1 + sine * sine / 3);
        int perUnit = 16;
        float[] table = new float[2 + (int) (perUnit * 2 * Math.PI * radius * 0.71)];
        for (int i = 0; i < table.length; i++) {
            int chords = 16 + i / perUnit;
            for (int k = 1; k < chords; k++) {
                double angle = Math.PI * k / chords;
                table[i] +=
                        (float)
                                (2
                                        * Math.pow(Math.sin(angle), 2)
                                        * Math.cos(Math.cos(angle) * i / perUnit)
                                        / chords
                                        / grid().size());
            }
        }
        return grid().spectrum((y, x) -> {
            double t = perUnit * 2 * Math.PI * radius * Math.sqrt(y * y + x * x);
            return table[(int) t] + (t - (int) t) * (table[(int) t + 1] - table[(int) t]);
        });
    }

    @Override
    Path newPath() {
        return new PlanePath();
    }

    private final class PlanePath implements Path {
        private final float[] turns = new float[grid().size()];
        private final Plane transfer = new Plane(grid());
        private final Plane field = new Plane(grid());

        @Override
        public Plane forward(int frame) {
            float z = distances.values()[frame];
            float y = down.values()[frame];
            float x = right.values()[frame];
            for (int i = 0; i < turns.length; i++) {
                turns[i] = z * axial[i] + y * alongY[i] + x * alongX[i];
            }
            return field.setProduct(spectrum, transfer.setPhasors(1, turns)).backward();
        }

        @Override
        public void backward(int frame) {
            field.setConjugateProduct(field.forward(), transfer);
            if (distances.isFree() || down.isFree()) {
                spectrum.torque(field, turns);
                distances.gradient()[frame] = (float) (2 * Math.PI * Vectors.dot(turns, axial));
                down.gradient()[frame] = (float) (2 * Math.PI * Vectors.dot(turns, alongY));
                right.gradient()[frame] = (float) (2 * Math.PI * Vectors.dot(turns, alongX));
            }
        }

        @Override
        public void commit(int frame) {
            sum.add(1, field);
        }
    }
}
