package org.phaseless.fiji;

import ij.IJ;
import ij.gui.Plot;
import ij.process.ImageProcessor;
import java.awt.BorderLayout;
import java.awt.EventQueue;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import javax.swing.ImageIcon;
import javax.swing.JFrame;
import javax.swing.JLabel;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;

/**
 * A window with the estimate so far and the course of its residual. It is no image window, so the
 * active image stays.
 */
final class Preview implements AutoCloseable {
    static final String TITLE = "Phaseless preview (Esc cancels)";

    private static final int SIDE = 300;

    private final List<Double> residuals = new ArrayList<>();
    private final JLabel picture = new JLabel();
    private final JLabel curve = new JLabel();
    private @Nullable JFrame frame;

    void show(NdArray estimate, double residual) {
        ImageProcessor small = Hyperstacks.picture(estimate);
        double zoom = (double) SIDE / Math.max(small.getWidth(), small.getHeight());
        ImageIcon image =
                new ImageIcon(
                        small.resize(
                                        Math.max(1, (int) (zoom * small.getWidth())),
                                        Math.max(8, (int) (zoom * small.getHeight())))
                                .getBufferedImage());
        if (residual > 0) {
            residuals.add(residual);
        }
        ImageIcon plot = residuals.size() < 2 ? null : new ImageIcon(plot());
        EventQueue.invokeLater(() -> {
            picture.setIcon(image);
            curve.setIcon(plot);
            JFrame window = frame != null ? frame : open();
            window.pack();
            window.setVisible(true);
        });
    }

    private BufferedImage plot() {
        Plot plot = new Plot("", "update", "residual");
        plot.setFrameSize(SIDE, SIDE - 60);
        plot.add("line", residuals.stream().mapToDouble(Double::doubleValue).toArray());
        plot.setAxisYLog(true);
        plot.setLimitsToFit(false);
        return plot.getProcessor().getBufferedImage();
    }

    private JFrame open() {
        JFrame window = new JFrame(TITLE);
        window.add(picture, BorderLayout.WEST);
        window.add(curve, BorderLayout.EAST);
        window.setAutoRequestFocus(false);
        window.addKeyListener(IJ.getInstance());
        window.setLocationByPlatform(true);
        frame = window;
        return window;
    }

    @Override
    public void close() {
        EventQueue.invokeLater(() -> {
            if (frame != null) {
                frame.dispose();
            }
        });
    }
}
