package org.phaseless.fiji;

import java.util.List;
import java.util.Map;
import org.scijava.command.Command;
import org.scijava.plugin.Plugin;

/** Reconstructs, for scripts. It has no menu path, as plugins.config already gives the menu one. */
@Plugin(type = Command.class, name = "phaseless.reconstruct", headless = true)
public final class ReconstructCommand extends SciJavaCommand {
    public ReconstructCommand() {
        super(
                "reconstruct",
                Map.of("result", "result", "misfit", "misfitImage"),
                List.of("verdict", "reason", "json"));
    }
}
