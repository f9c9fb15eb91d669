package org.phaseless.method;

import java.util.List;
import org.phaseless.detector.Measurements;

/** A way to search for the object. The permits clause is the catalog of methods. */
public sealed interface Method
        permits Auto,
                Mprg,
                MprgFixed,
                Ppower,
                Step2,
                Appgd,
                PrGan,
                Amp,
                Mprs,
                WirtingerFlow,
                TruncatedWirtingerFlow,
                TruncatedAmplitudeFlow,
                ReweightedAmplitudeFlow,
                GerchbergSaxton,
                Fienup,
                TrustRegion,
                PerturbedDescent,
                PerturbedAcceleration,
                Er,
                Hio,
                Raar {
    /** Refuses, before any work, a problem that lacks what this method needs. */
    void checkApplies(Problem problem);

    /** One estimate for each image. None depends on the other images, nor on the threads. */
    List<Estimate> solve(Problem problem, List<Measurements> images, Progress progress);
}
