package org.phaseless.fiji;

import ij.macro.Interpreter;
import org.phaseless.BadInputException;

/**
 * The way in for a macro that has no display, where plain ImageJ cannot run menu commands: {@code
 * call("org.phaseless.fiji.Phaseless.run", "reconstruct", "input=... output=...")}.
 */
public final class Phaseless {
    private Phaseless() {}

    /**
     * Runs a command with a macro's options, and waits for it. A failure aborts the calling macro,
     * or is thrown if there is none.
     *
     * @return the worst verdict of a reconstruction; empty for other commands
     */
    public static String run(String command, String options) {
        try {
            HostJob job = new HostJob(command);
            return job.run(MacroOptions.parse(job.fields(), options));
        } catch (BadInputException | IllegalStateException e) {
            // ImageJ's call() would print an exception, and carry on with the macro.
            if (Interpreter.getInstance() == null) {
                throw e;
            }
            HostJob.fail(e, true);
            return "";
        }
    }
}
