package org.phaseless.fiji;

import java.util.List;
import java.util.Map;
import org.scijava.command.Command;
import org.scijava.plugin.Plugin;

/** Simulates, for scripts. A matrix or masks that it draws are the output "operator". */
@Plugin(type = Command.class, name = "phaseless.simulate", headless = true)
public final class SimulateCommand extends SciJavaCommand {
    public SimulateCommand() {
        super(
                "simulate",
                Map.of("measurements", "measurements", "matrix", "operator", "masks", "operator"),
                List.of());
    }
}
