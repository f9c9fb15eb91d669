package org.phaseless.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Times a peer and other solvers in turn, and prints the median of three rounds, or fewer if they
 * are long.
 */
final class Race {
    private static final int ROUNDS = 3;
    private static final double PATIENCE = 10;

    /** The memory is 0 where it was not measured. */
    record Lap(double seconds, double error, long megabytes) {}

    private final Map<String, Supplier<Lap>> contenders = new LinkedHashMap<>();

    static void header() {
        Workbench.header(
                "Work", "Threads", "Solver", "Seconds", "Error", "Peak MB", "Times faster");
    }

    /** The first is the peer. */
    Race add(String name, Supplier<Lap> contender) {
        contenders.put(name, contender);
        return this;
    }

    void run(String work, int threads) {
        Map<String, List<Lap>> laps = new LinkedHashMap<>();
        double spent = 0;
        for (int round = 0; round < ROUNDS && (spent < PATIENCE || round == 2); round++) {
            spent +=
                    Workbench.seconds(() ->
                            contenders.forEach((name, contender) ->
                                    laps.computeIfAbsent(name, _ -> new ArrayList<>())
                                            .add(contender.get())));
        }
        double peer = median(laps.values().iterator().next()).seconds;
        laps.forEach((name, own) -> {
            Lap lap = median(own);
            System.out.printf(
                    "| %s | %d | %s | %.3g | %.3g | %s | %.2f |%n",
                    work,
                    threads,
                    name,
                    lap.seconds,
                    lap.error,
                    lap.megabytes == 0 ? "" : lap.megabytes,
                    peer / lap.seconds);
        });
    }

    private static Lap median(List<Lap> laps) {
        return laps.stream()
                .sorted(Comparator.comparingDouble(Lap::seconds))
                .toList()
                .get(laps.size() / 2);
    }
}
