package org.phaseless.fiji;

import ij.IJ;
import ij.Macro;
import ij.plugin.PlugIn;
import ij.plugin.frame.Recorder;
import java.awt.GraphicsEnvironment;
import java.util.Map;
import java.util.Objects;
import org.phaseless.BadInputException;

/** Every entry of plugins.config: options come from the macro, or else from a dialog. */
public final class MenuCommand implements PlugIn {
    @Override
    public void run(String command) {
        String text = Macro.getOptions();
        try {
            HostJob job = new HostJob(command);
            if (text != null || GraphicsEnvironment.isHeadless() || IJ.getInstance() == null) {
                job.run(MacroOptions.parse(job.fields(), Objects.requireNonNullElse(text, "")));
            } else {
                Map<String, String> options = OptionsDialog.ask(command, job.fields());
                job.watch(options);
                MacroOptions.record(job.fields(), options);
            }
        } catch (BadInputException | IllegalStateException e) {
            Recorder.disableCommandRecording();
            HostJob.fail(e, text != null || IJ.isMacro());
        }
    }
}
