package org.phaseless;

/** The memory that Java may use. */
public final class Memory {
    private Memory() {}

    /**
     * Refuses, before it starts, work that needs so many float32 values at once and cannot have
     * them.
     */
    public static void require(String work, double values) {
        if (4 * values > Runtime.getRuntime().maxMemory()) {
            throw new BadInputException(
                    "%s needs at least %,.0f MB, but %s", work, 4 * values / (1 << 20), limit());
        }
    }

    /** The end of a sentence on the limit, and on how to raise it. */
    public static String limit() {
        return "Java may use only "
                + (Runtime.getRuntime().maxMemory() >> 20)
                + " MB; raise that with -Xmx in PHASELESS_JAVA_OPTIONS.";
    }
}
