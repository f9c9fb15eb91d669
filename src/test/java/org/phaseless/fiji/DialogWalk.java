package org.phaseless.fiji;

import ij.IJ;
import ij.ImageJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.plugin.frame.Recorder;
import java.awt.Component;
import java.awt.Container;
import java.awt.EventQueue;
import java.awt.Frame;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.KeyEvent;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JDialog;
import javax.swing.JTextField;
import org.phaseless.image.HyperstackReader;

/**
 * Uses the menus and dialogs as a person would, and takes screenshots. {@link MacroIT} runs it
 * inside a host.
 */
public final class DialogWalk {
    private static final String RECONSTRUCT = "Phaseless Reconstruct...";
    private static final String LONG_JOB =
            "input=digits-measurements instrument=matrix matrix=digits-matrix prior=digits"
                    + " method=mprg restarts=5000";

    private DialogWalk() {}

    public static void main(String[] arguments) {
        try {
            new ImageJ(null, ImageJ.EMBEDDED);
            Recorder recorder = new Recorder();
            recorder.setLocation(0, 600);
            useTheDialogs(recorder, Path.of(arguments[0]));
            preview(Path.of(arguments[0]));
            interrupt();
            // The host dies in the middle of a job.
            startLongJob(() -> Phaseless.run("reconstruct", LONG_JOB));
            Files.writeString(Path.of(arguments[0], "worker.pid"), String.valueOf(worker().pid()));
        } catch (Exception e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void useTheDialogs(Recorder recorder, Path folder) throws Exception {
        click(open("Phaseless Open Sample...", folder.resolve("sample.png")), "OK");
        await(() -> recorder.getText().contains("Open Sample"));
        click(open("Phaseless Simulate...", folder.resolve("simulate.png")), "Cancel");

        click(open("Phaseless Train Prior...", folder.resolve("train.png")), "Cancel");
        click(open("Phaseless Batch...", folder.resolve("batch.png")), "Cancel");
        JDialog dialog = open(RECONSTRUCT, folder.resolve("reconstruct.png"));
        System.out.println("shown " + shown(dialog));
        set(dialog, "instrument", "coded");
        System.out.println("for coded " + shown(dialog));
        set(dialog, "instrument", "focus");
        System.out.println("for focus " + shown(dialog));
        capture(dialog.getBounds(), folder.resolve("focus.png"));
        set(dialog, "instrument", "matrix");
        set(dialog, "prior", "digits");
        click(dialog, "Advanced");
        set(dialog, "title", "my digits");
        System.out.println(
                "all fields fit: "
                        + (dialog.getWidth() >= dialog.getPreferredSize().width
                                && dialog.getGraphicsConfiguration()
                                        .getBounds()
                                        .contains(dialog.getBounds())));
        capture(dialog.getBounds(), folder.resolve("advanced.png"));
        click(dialog, "OK");
        await(() -> recorder.getText().contains("Reconstruct"));
        Thread.sleep(300);
        ImagePlus result = IJ.getImage();
        System.out.println(
                recorder.getText()
                        + "active "
                        + result.getTitle()
                        + " "
                        + result.getProp("phaseless.verdict"));
        capture(
                new Rectangle(Toolkit.getDefaultToolkit().getScreenSize()),
                folder.resolve("result.png"));

        IJ.runMacro(
                recorder.getText()
                        .lines()
                        .filter(line -> line.contains("Reconstruct"))
                        .findFirst()
                        .orElseThrow());
        System.out.println(
                "replayed the same: "
                        + (IJ.getImage() != result
                                && Arrays.equals(
                                        HyperstackReader.read(IJ.getImage()).real(),
                                        HyperstackReader.read(result).real())));
    }

    private static void preview(Path folder) throws Exception {
        IJ.runMacro(
                "newImage('big', '32-bit random', 1024, 768, 1); run('Phaseless Simulate...',"
                        + " 'instrument=coded photons=100');");
        JDialog dialog = open(RECONSTRUCT, folder.resolve("preview.png"));
        set(dialog, "prior", "none");
        set(dialog, "method", "taf");
        click(dialog, "OK");
        Supplier<Optional<Frame>> window =
                () ->
                        Arrays.stream(Frame.getFrames())
                                .filter(frame ->
                                        frame.isShowing() && frame.getTitle().contains("preview"))
                                .findFirst();
        await(() -> window.get().filter(frame -> frame.getWidth() > 500).isPresent());
        capture(window.get().orElseThrow().getBounds(), folder.resolve("preview.png"));
        IJ.setKeyDown(KeyEvent.VK_ESCAPE);
        await(() -> window.get().isEmpty());
        System.out.println(
                "previewed: " + (WindowManager.getImage("big-measurements-result") == null));
    }

    private static void interrupt() throws Exception {
        int windows = WindowManager.getImageCount();
        Thread job =
                startLongJob(() -> IJ.runMacro("run('" + RECONSTRUCT + "', '" + LONG_JOB + "');"));
        // A worker that answers nothing stands for any job that is slow to stop.
        signal("-STOP");
        IJ.getInstance()
                .keyPressed(
                        new KeyEvent(
                                IJ.getInstance(),
                                KeyEvent.KEY_PRESSED,
                                0,
                                0,
                                KeyEvent.VK_ESCAPE,
                                (char) 27));
        job.join();
        System.out.println(
                "cancelled without a window: " + (WindowManager.getImageCount() == windows));
        IJ.runMacro("run('Phaseless Open Sample...', 'sample=cells');");

        for (String signal : List.of("-SEGV", "-KILL")) {
            job =
                    startLongJob(() -> {
                        try {
                            Phaseless.run("reconstruct", LONG_JOB);
                        } catch (IllegalStateException e) {
                            System.out.println(e.getMessage());
                        }
                    });
            signal(signal);
            job.join();
            IJ.runMacro("run('Phaseless Open Sample...', 'sample=cells title=[c" + signal + "]');");
        }
        IJ.runMacro(
                "run('"
                        + RECONSTRUCT
                        + "', 'input=cells-measurements instrument=coded masks=cells-masks');");
        System.out.println("after the kill: " + IJ.getImage().getProp("phaseless.verdict"));
    }

    /** Returns once the worker has been sent the job, which its temporary files show. */
    private static Thread startLongJob(Runnable work) throws InterruptedException {
        Thread job = Thread.ofPlatform().start(work);
        await(() ->
                Arrays.stream(new File(System.getProperty("java.io.tmpdir")).list())
                        .anyMatch(name -> name.startsWith("phaseless")));
        Thread.sleep(500);
        return job;
    }

    private static void signal(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "kill " + name + " " + worker().pid()).start().waitFor();
    }

    private static ProcessHandle worker() {
        return ProcessHandle.current().children().findFirst().orElseThrow();
    }

    private static JDialog open(String command, Path screenshot) throws Exception {
        Supplier<Optional<Window>> showing =
                () ->
                        Arrays.stream(Window.getWindows())
                                .filter(window -> window instanceof JDialog && window.isShowing())
                                .findFirst();
        IJ.doCommand(command);
        await(() -> showing.get().isPresent());
        Thread.sleep(300);
        capture(showing.get().orElseThrow().getBounds(), screenshot);
        return (JDialog) showing.get().orElseThrow();
    }

    private static void capture(Rectangle area, Path file) throws Exception {
        Thread.sleep(300);
        ImageIO.write(new Robot().createScreenCapture(area), "png", file.toFile());
    }

    private static Stream<Component> all(Component root) {
        return Stream.concat(
                Stream.of(root),
                root instanceof Container parent
                        ? Arrays.stream(parent.getComponents()).flatMap(DialogWalk::all)
                        : Stream.of());
    }

    private static List<String> shown(JDialog dialog) {
        return all(dialog)
                .filter(c -> c.isShowing() && (c instanceof JComboBox || c instanceof JTextField))
                .map(Component::getName)
                .filter(name -> name != null && !name.contains("."))
                .toList();
    }

    private static void set(JDialog dialog, String option, String value) throws Exception {
        Component control =
                all(dialog).filter(c -> option.equals(c.getName())).findFirst().orElseThrow();
        EventQueue.invokeAndWait(() -> {
            if (control instanceof JComboBox<?> list) {
                list.setSelectedItem(value);
            } else {
                ((JTextField) control).setText(value);
            }
        });
    }

    private static void click(JDialog dialog, String text) throws Exception {
        AbstractButton button =
                (AbstractButton)
                        all(dialog)
                                .filter(c ->
                                        c instanceof AbstractButton b && text.equals(b.getText()))
                                .findFirst()
                                .orElseThrow();
        EventQueue.invokeAndWait(button::doClick);
        Thread.sleep(300);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            if (tries > 1200) {
                throw new IllegalStateException("Waited in vain.");
            }
            Thread.sleep(50);
        }
    }
}
