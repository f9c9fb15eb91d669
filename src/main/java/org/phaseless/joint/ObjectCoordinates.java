package org.phaseless.joint;

import java.util.Arrays;
import org.phaseless.math.Grid;
import org.phaseless.math.Logarithm;
import org.phaseless.math.Plane;
import org.phaseless.math.Vectors;

/**
 * The coordinates of a specimen: the Hartley transforms of its channels, scaled ring by ring.
 * Smooth changes of phase move little light, and would otherwise take thousands of steps.
 */
final class ObjectCoordinates implements Coordinates {
    private static final int RINGS_PER_OCTAVE = 3;

    /**
     * Past the peak, the curvature counts as at least this share of it, so what the optics barely
     * pass stays small.
     */
    private static final double FAINTEST = 0.03;

    /**
     * The phase gradient, in radians for each pixel, beyond which noise is not allowed to drive a
     * step.
     */
    private static final double USUAL_SLOPE = 0.02;

    private final Specimen specimen;
    private final Plane gradient;
    private final float[] envelope;
    private final Penalty penalty;
    private final byte[] rings;
    private final Plane base;
    private final Plane scales;
    private final Plane work;

    /**
     * The gradient is where each sweep leaves that in the field. The envelope scales each pixel's
     * step, or is empty.
     */
    ObjectCoordinates(
            Specimen specimen, Plane gradient, float[] envelope, byte[] rings, Penalty penalty) {
        this.specimen = specimen;
        this.gradient = gradient;
        this.envelope = envelope;
        this.rings = rings;
        this.penalty = penalty;
        base = specimen.channels().copy();
        scales = new Plane(specimen.grid());
        work = new Plane(specimen.grid());
    }

    /** The ring of each frequency, with 0 for zero frequency alone. */
    static byte[] rings(Grid grid) {
        double longest = Math.max(grid.height(), grid.width());
        float[] logarithms = new float[grid.size()];
        Logarithm.of(grid.spectrum((y, x) -> (y * y + x * x) * longest * longest), logarithms);
        byte[] rings = new byte[grid.size()];
        for (int i = 1; i < rings.length; i++) {
            rings[i] = (byte) Math.max(1, logarithms[i] * (RINGS_PER_OCTAVE / Math.log(4)) - 1);
        }
        return rings;
    }

    private double frequency(int ring) {
        return ring == 0
                ? 0
                : Math.pow(2, (ring + 1.5) / RINGS_PER_OCTAVE)
                        / Math.max(specimen.grid().height(), specimen.grid().width());
    }

    @Override
    public int size() {
        return 2 * rings.length;
    }

    @Override
    public void observe() {
        specimen.pullBack(gradient);
        enveloped(gradient).hartley();
        for (int channel = 0; channel < 2; channel++) {
            Vectors.addProduct(
                    scales.part(channel),
                    0,
                    1f / rings.length,
                    gradient.part(channel),
                    0,
                    gradient.part(channel),
                    0,
                    rings.length);
        }
    }

    private Plane enveloped(Plane plane) {
        return envelope.length == 0 ? plane : plane.weigh(envelope);
    }

    @Override
    public void whiten(int probes, double variance) {
        penalty.prepare(
                specimen,
                new double[] {
                    Vectors.mean(scales.re()) / probes, Vectors.mean(scales.im()) / probes
                });
        for (int channel = 0; channel < 2; channel++) {
            float[] values = scales.part(channel);
            double[] curvature = byRing(values, probes);
            double damping =
                    specimen.form() == Specimen.Form.REAL
                            ? 0
                            : variance / (USUAL_SLOPE * USUAL_SLOPE);
            float[] steps = new float[curvature.length];
            double peak = 1e-6 * Arrays.stream(curvature).max().orElseThrow();
            for (int ring = 0; ring < steps.length; ring++) {
                peak = Math.max(peak, curvature[ring]);
                double slope = 2 * Math.sin(Math.PI * Math.min(0.5, frequency(Math.max(1, ring))));
                double total =
                        Math.max(curvature[ring], FAINTEST * peak)
                                + Math.min(
                                                damping * slope * slope,
                                                peak + 0.01 * damping * slope * slope)
                                        * (specimen.isPolar() ? channel : 0)
                                + penalty.curvature(channel, slope);
                boolean moves = specimen.varies(channel) || (channel == 0 && ring == 0);
                steps[ring] =
                        moves && total > 0 ? (float) (1 / Math.sqrt(total * rings.length)) : 0;
            }
            // Without an envelope, the mean of the second channel is nearly a global phase, which
            // nothing holds.
            steps[0] =
                    channel == 0
                            ? Math.min(steps[0], specimen.varies(0) ? steps[1] : steps[0])
                            : Math.min(steps[0], steps[1]);
            for (int i = 0; i < values.length; i++) {
                values[i] = steps[rings[i]];
            }
        }
    }

    private double[] byRing(float[] power, int probes) {
        double[] sums = new double[Byte.MAX_VALUE];
        int[] counts = new int[sums.length];
        for (int i = 0; i < power.length; i++) {
            sums[rings[i]] += power[i];
            counts[rings[i]] += probes;
        }
        Arrays.setAll(sums, ring -> sums[ring] / Math.max(1, counts[ring]));
        return sums;
    }

    @Override
    public void move(float[] w, int from) {
        work.fill(0);
        for (int channel = 0; channel < 2; channel++) {
            Vectors.addProduct(
                    work.part(channel),
                    0,
                    1,
                    scales.part(channel),
                    0,
                    w,
                    from + channel * rings.length,
                    rings.length);
        }
        enveloped(work.hartley());
        if (specimen.form() == Specimen.Form.REAL) {
            Arrays.fill(work.im(), 0);
        }
        specimen.channels().set(base).add(1, work);
    }

    @Override
    public double gradient(float[] out, int from) {
        specimen.pullBack(gradient);
        double prior = penalty.apply(specimen.channels(), gradient);
        enveloped(gradient).hartley();
        for (int channel = 0; channel < 2; channel++) {
            Vectors.multiply(gradient.part(channel), scales.part(channel));
            System.arraycopy(
                    gradient.part(channel), 0, out, from + channel * rings.length, rings.length);
        }
        return prior;
    }
}
