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
        try {
            HostJob job = new HostJob(command);
            String text = Macro.getOptions();
            if (text != null || GraphicsEnvironment.isHeadless() || IJ.getInstance() == null) {
                job.run(MacroOptions.parse(job.fields(), Objects.requireNonNullElse(text, "")));
            } else {
                Map<String, String> options = OptionsDialog.ask(command, job.fields());
                job.run(options);
                MacroOptions.record(options);
            }
        } catch (BadInputException | IllegalStateException e) {
            HostJob.fail(e);
            Recorder.disableCommandRecording();
            throw new IllegalStateException(Macro.MACRO_CANCELED, e);
        }
    }
}
