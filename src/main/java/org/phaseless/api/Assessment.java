package org.phaseless.api;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.phaseless.detector.Measurements;
import org.phaseless.detector.Misfit;
import org.phaseless.joint.Findings;
import org.phaseless.joint.Score;
import org.phaseless.joint.Solution;
import org.phaseless.method.Estimate;

/**
 * The verdict on one image, with its evidence.
 *
 * @param residual sqrt(sum (|model| - amplitude)^2 / sum amplitude^2) over all measurements
 * @param heldOutResidual the same over those held out of a fit; null if none could be
 * @param expectedError the relative error, noise included, that the evidence points to
 * @param heldOut how many measurements were held out
 * @param masked how many were masked or not finite
 * @param fitted what was refined along with the object
 */
public record Assessment(
        Verdict verdict,
        String reason,
        double residual,
        @Nullable Double heldOutResidual,
        double expectedError,
        int heldOut,
        int masked,
        Map<String, Object> fitted) {
    /** The smallest expected error that is called failed. */
    private static final double FAILED = 0.5;

    /** Samples scatter even around a right image, so their spread gets more room than a miss. */
    private static final double AMBIGUOUS = 0.25;

    /** Shares of a frame's contrast. No real microscope is modelled as well as a matrix is. */
    private static final double GOOD_CONTRAST = 0.45;

    private static final double FAILED_CONTRAST = 0.8;

    /** An unrelated image has about this error. */
    private static final double UNRELATED = Math.sqrt(2);

    static Assessment ofNoResult(Measurements image) {
        String reason =
                image.usedCount() == 0
                        ? "Every measurement is masked or not finite."
                        : image.isInformative()
                                ? "The method diverged, so the image is left empty."
                                : "All measurements have the same value, so they say nothing about"
                                        + " the object.";
        return new Assessment(
                Verdict.FAILED,
                reason,
                1,
                null,
                UNRELATED,
                0,
                image.size() - image.usedCount(),
                Map.of());
    }

    static Assessment of(
            Estimate estimate, Misfit misfit, Measurements image, boolean hasGenerator) {
        Estimate.Check check = estimate.check();
        // A separate fit errs away from the generator's range, and the result differs along it.
        double miss =
                Math.min(
                        UNRELATED,
                        Math.max(
                                Math.hypot(check.miss(), estimate.distance()),
                                misfit.miss(image.used())));
        boolean ambiguous = estimate.ambiguity() > AMBIGUOUS;
        boolean failed =
                !(miss <= FAILED) || (miss > Estimate.Check.GOOD && estimate.ambiguity() > FAILED);
        Verdict verdict =
                failed
                        ? Verdict.FAILED
                        : miss > Estimate.Check.GOOD || ambiguous || check.count() == 0
                                ? Verdict.DOUBTFUL
                                : Verdict.GOOD;
        String causes =
                hasGenerator
                        ? "too few measurements, the wrong instrument, or an object unlike the"
                                + " prior"
                        : "too few measurements, the wrong instrument, or the wrong kind of object";
        String meaning =
                switch (verdict) {
                    case GOOD -> "";
                    case FAILED ->
                            (hasGenerator
                                            ? " The image is probably invented"
                                            : " The image is probably wrong")
                                    + ": look for heavy noise, "
                                    + causes
                                    + ".";
                    case DOUBTFUL ->
                            miss > Estimate.Check.GOOD
                                    ? " Details may be "
                                            + (hasGenerator ? "invented" : "wrong")
                                            + ": look for noise, "
                                            + causes
                                            + "."
                                    : ambiguous
                                            ? " But objects that differ by "
                                                    + percent(estimate.ambiguity())
                                                    + " fit as well: the instrument does not see"
                                                    + " all of the object."
                                            : "";
                };
        return new Assessment(
                verdict,
                evidence(estimate, miss, image) + meaning,
                misfit.residual(image.used()),
                check.count() == 0 ? null : check.residual(),
                ambiguous ? Math.max(miss, estimate.ambiguity()) : miss,
                check.count(),
                image.size() - image.usedCount(),
                Map.of());
    }

    /**
     * The verdict on a joint fit, which goes by the share of the frames' contrast that it misses.
     */
    static Assessment of(Solution solution, Measurements image) {
        Score heldOut = solution.heldOut();
        double miss =
                Double.isFinite(solution.contrastMissed()) ? solution.contrastMissed() : UNRELATED;
        Verdict verdict =
                miss > FAILED_CONTRAST
                        ? Verdict.FAILED
                        : miss > GOOD_CONTRAST ? Verdict.DOUBTFUL : Verdict.GOOD;
        String evidence =
                heldOut != null
                        ? "The fit predicts the contrast of held-out frames to within "
                                + percent(miss)
                                + "."
                        : "No frame can be held out, and the fit's residual is "
                                + percent(solution.residual())
                                + ".";
        String meaning =
                verdict == Verdict.GOOD
                        ? ""
                        : (verdict == Verdict.FAILED
                                        ? " The image is probably wrong"
                                        : " Details may be wrong")
                                + ": check the wavelength, the pixel size and the geometry, and"
                                + " look at the misfit.";
        return new Assessment(
                        verdict,
                        evidence + meaning,
                        solution.residual(),
                        heldOut == null ? null : heldOut.residual(),
                        miss,
                        heldOut == null ? 0 : heldOut.count(),
                        image.size() - image.usedCount(),
                        Map.of())
                .with(solution.findings());
    }

    /** This assessment, with what a fit has refined, remarked and doubted. */
    Assessment with(Findings findings) {
        Assessment noted =
                new Assessment(
                        verdict,
                        Stream.concat(Stream.of(reason), findings.remarks().stream())
                                .collect(Collectors.joining(" ")),
                        residual,
                        heldOutResidual,
                        expectedError,
                        heldOut,
                        masked,
                        findings.fitted());
        return findings.doubts().isEmpty()
                ? noted
                : noted.doubting(String.join(" ", findings.doubts()));
    }

    /** This assessment, no better than doubtful, with a further reason. */
    Assessment doubting(String why) {
        return new Assessment(
                verdict == Verdict.GOOD ? Verdict.DOUBTFUL : verdict,
                reason + " " + why,
                residual,
                heldOutResidual,
                expectedError,
                heldOut,
                masked,
                fitted);
    }

    private static String evidence(Estimate estimate, double miss, Measurements image) {
        Estimate.Check check = estimate.check();
        if (check.count() == 0) {
            return "No measurements were held out, so the only evidence is that the fit misses all "
                    + image.usedCount()
                    + " by "
                    + percent(miss)
                    + ".";
        }
        String predicted =
                check.count() + " held-out measurements to within " + percent(check.miss());
        if (estimate.distance() > 0) {
            return "A separate fit predicts "
                    + predicted
                    + ", and the result differs from it by "
                    + percent(estimate.distance())
                    + ".";
        }
        boolean worse = miss > Estimate.Check.GOOD && miss > 1.2 * check.miss();
        return "The fit predicts "
                + predicted
                + (worse ? ", but misses the others by " + percent(miss) : "")
                + ".";
    }

    static String percent(double fraction) {
        return fraction >= 1
                ? "100% or more"
                : String.format(
                        Locale.ROOT,
                        fraction < 0.1 ? "%.1f%%" : "%.0f%%",
                        Math.max(0.1, 100 * fraction));
    }
}
