package org.phaseless.api;

import org.phaseless.option.Schema;

/** How far to trust a result. The order is from best to worst. */
public enum Verdict {
    GOOD,
    DOUBTFUL,
    FAILED;

    /** As reports and tables have it. */
    @Override
    public String toString() {
        return Schema.word(this);
    }
}
