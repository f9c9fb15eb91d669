package org.phaseless.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The unnormalised forward transform of a strip, for any length: mixed radix where the prime
 * factors are small, and otherwise Bluestein's convolution with a chirp.
 */
final class StripFft {
    /** Above this, a radix costs more than the two longer transforms of the convolution. */
    private static final int LARGEST_RADIX = 61;

    private final int length;
    private final int padded;
    private final List<FftPass> passes = new ArrayList<>();
    private final float[] chirp;
    private final float[] chirpSpectrum;

    StripFft(int length) {
        this.length = length;
        boolean direct = Collections.max(radices(length)) <= LARGEST_RADIX;
        int size = direct ? length : 2 * length - 1;
        while (!direct && Collections.max(radices(size)) > 5) {
            size++;
        }
        padded = size;
        int run = 1;
        for (int radix : radices(padded)) {
            if (radix > 1) {
                passes.add(new FftPass(padded, radix, run));
                run *= radix;
            }
        }
        chirp = new float[direct ? 0 : 2 * length];
        chirpSpectrum = new float[direct ? 0 : 2 * padded];
        if (!direct) {
            prepareChirp();
        }
    }

    private static List<Integer> radices(int length) {
        List<Integer> radices = new ArrayList<>(List.of(1));
        int rest = length;
        for (; rest % 4 == 0; rest /= 4) {
            radices.add(4);
        }
        for (int factor = 2; rest > 1; factor++) {
            for (; rest % factor == 0; rest /= factor) {
                radices.add(factor);
            }
        }
        return radices;
    }

    private void prepareChirp() {
        Strip kernel = new Strip(padded);
        for (int i = 0; i < length; i++) {
            double angle = Math.PI * ((long) i * i % (2L * length)) / length;
            chirp[2 * i] = (float) Math.cos(angle);
            chirp[2 * i + 1] = (float) -Math.sin(angle);
            for (int at : new int[] {i, (padded - i) % padded}) {
                kernel.re()[Strip.at(at)] = chirp[2 * i] / padded;
                kernel.im()[Strip.at(at)] = -chirp[2 * i + 1] / padded;
            }
        }
        Strip spectrum = runPasses(kernel, new Strip(padded));
        for (int i = 0; i < padded; i++) {
            chirpSpectrum[2 * i] = spectrum.re()[Strip.at(i)];
            chirpSpectrum[2 * i + 1] = spectrum.im()[Strip.at(i)];
        }
    }

    /** The length that both strips of {@link #transform} need. */
    int capacity() {
        return padded;
    }

    /** Overwrites both strips, and returns the one that holds the result. */
    Strip transform(Strip data, Strip spare) {
        if (padded == length) {
            return runPasses(data, spare);
        }
        data.rotate(chirp);
        Arrays.fill(data.re(), Strip.at(length), Strip.at(padded), 0);
        Arrays.fill(data.im(), Strip.at(length), Strip.at(padded), 0);
        Strip spectrum = runPasses(data, spare);
        spectrum.rotate(chirpSpectrum);
        Strip free = passes.size() % 2 == 0 ? spare : data;
        Strip result = runPasses(spectrum.swapped(), free).swapped();
        result.rotate(chirp);
        return result;
    }

    private Strip runPasses(Strip data, Strip spare) {
        Strip from = data;
        Strip to = spare;
        for (FftPass pass : passes) {
            pass.apply(from, to);
            Strip written = to;
            to = from;
            from = written;
        }
        return from;
    }
}
