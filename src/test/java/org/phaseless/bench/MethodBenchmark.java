package org.phaseless.bench;

import java.util.List;
import org.phaseless.Fixtures;
import org.phaseless.api.Outcome;

/** What each published method achieves with its default settings. */
record MethodBenchmark(Workbench bench) {
    private static final int TRIALS = 20;

    void run() {
        Workbench.header("Method", "Object", "m / n", "Of 20 trials, within 1e-4", "Seconds each");
        for (String row :
                List.of(
                        "wf 10",
                        "wf start=random 10",
                        "twf 6",
                        "taf 4",
                        "raf 4",
                        "trust-region 10",
                        "perturbed-gd 10",
                        "perturbed-agd 10",
                        "gs 6",
                        "fienup 6",
                        "auto 2.5")) {
            flow(
                    row.substring(0, row.lastIndexOf(' ')),
                    false,
                    Double.parseDouble(row.substring(row.lastIndexOf(' '))));
        }
        flow("auto", true, 4);
        Workbench.header("Method", "Mean error", "Seconds each");
        DigitCases.Case digits =
                DigitCases.measure(new DigitCases(bench).digits(TRIALS), 400, "amplitude");
        for (String method : List.of("mprg", "mprg-fixed", "step2", "prgan", "appgd", "ppower")) {
            if (bench.wants(method)) {
                Outcome outcome = digits.solve("prior=digits restarts=2 method=" + method);
                System.out.printf(
                        "| `%s` | %.3f | %.2g |%n",
                        method,
                        digits.meanError(outcome.images().get("result")),
                        outcome.report().seconds() / TRIALS);
            }
        }
    }

    private void flow(String method, boolean complex, double ratio) {
        if (!bench.wants(method)) {
            return;
        }
        int recovered = 0;
        double seconds = 0;
        for (int trial = 1000; trial < 1000 + TRIALS; trial++) {
            DigitCases.Case one =
                    DigitCases.measure(
                            Fixtures.gaussian(complex, -trial, 256),
                            "instrument=matrix seed=%d rows=%d"
                                    .formatted(trial, (int) (256 * ratio)));
            Outcome outcome = one.solve("method=" + method + " seed=" + trial);
            recovered += one.meanError(outcome.images().get("result")) <= 1e-4 ? 1 : 0;
            seconds += outcome.report().seconds();
        }
        System.out.printf(
                "| `%s` | %s | %s | %d | %.2g |%n",
                method, complex ? "complex" : "real", ratio, recovered, seconds / TRIALS);
    }
}
