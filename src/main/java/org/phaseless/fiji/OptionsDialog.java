package org.phaseless.fiji;

import java.awt.Component;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.awt.Rectangle;
import java.awt.Window;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import javax.swing.JCheckBox;
import javax.swing.JDialog;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;
import org.phaseless.protocol.Field;

/**
 * A command's dialog, made from its schema. It shows only the options that apply to the choices
 * made.
 */
final class OptionsDialog {
    private static final int TALLEST = 480;
    private static final String[] BUTTONS = {"OK", "Cancel", "Help"};

    private final List<Field> fields;
    private final List<FieldRow> rows = new ArrayList<>();
    private final JPanel panel = new JPanel(new GridBagLayout());
    private final JTextArea help = new JTextArea(4, 0);
    private final JCheckBox advanced = new JCheckBox("Advanced");

    private final JPanel extra = new JPanel(new GridBagLayout());
    private final JScrollPane scroller = new JScrollPane(extra);

    private OptionsDialog(List<Field> fields, DialogMemory memory) {
        this.fields = fields;
        fields.forEach(field ->
                rows.add(new FieldRow(field, memory.initial(field), this::refresh, help::setText)));
        // A remembered value is never left where it cannot be seen.
        advanced.setSelected(
                rows.stream()
                        .anyMatch(row ->
                                applies(row)
                                        && row.field().advanced()
                                        && !row.value().equals(row.field().initial())));
        scroller.setBorder(null);
        scroller.getVerticalScrollBar().setUnitIncrement(16);
        layOut(panel, rows.stream().filter(row -> !row.field().advanced()).toList());
        layOut(extra, rows.stream().filter(row -> row.field().advanced()).toList());
        advanced.addActionListener(event -> refresh());
        panel.add(advanced, cell(1, fields.size()));
        GridBagConstraints beside = cell(2, 0);
        beside.gridheight = fields.size() + 2;
        beside.anchor = GridBagConstraints.NORTHWEST;
        beside.insets = new Insets(0, 0, 0, 0);
        panel.add(scroller, beside);
        help.setLineWrap(true);
        help.setWrapStyleWord(true);
        help.setEditable(false);
        help.setFocusable(false);
        help.setOpaque(false);
        GridBagConstraints below = cell(0, fields.size() + 1);
        below.gridwidth = 2;
        below.weighty = 1;
        below.fill = GridBagConstraints.BOTH;
        panel.add(help, below);
        refresh();
    }

    /** Asks the user, and returns the options that differ from their defaults. */
    static Map<String, String> ask(String command, List<Field> fields) {
        AtomicReference<@Nullable Map<String, String>> answer = new AtomicReference<>();
        Runnable show =
                () -> {
                    DialogMemory memory = new DialogMemory(command, fields);
                    OptionsDialog dialog = new OptionsDialog(fields, memory);
                    if (dialog.confirm(
                            "Phaseless "
                                    + command.substring(0, 1).toUpperCase(Locale.ROOT)
                                    + command.substring(1))) {
                        dialog.rows.stream()
                                .filter(dialog::applies)
                                .forEach(row -> memory.remember(row.field(), row.value()));
                        answer.set(dialog.options());
                    }
                };
        try {
            if (EventQueue.isDispatchThread()) {
                show.run();
            } else {
                EventQueue.invokeAndWait(show);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("The dialog failed: " + e.getCause(), e);
        }
        Map<String, String> options = answer.get();
        if (options == null) {
            throw new CancellationException();
        }

        return options;
    }

    private boolean confirm(String title) {
        while (true) {
            int button =
                    JOptionPane.showOptionDialog(
                            null,
                            panel,
                            title,
                            JOptionPane.DEFAULT_OPTION,
                            JOptionPane.PLAIN_MESSAGE,
                            null,
                            BUTTONS,
                            BUTTONS[0]);
            if (button != 2) {
                return button == 0;
            }
            JTextArea text =
                    new JTextArea(
                            rows.stream()
                                            .filter(this::applies)
                                            .sorted(
                                                    Comparator.comparing(
                                                            row -> row.field().advanced()))
                                            .map(row ->
                                                    row.field().key()
                                                            + "\n    "
                                                            + row.field().help()
                                                            + ".\n\n")
                                            .collect(Collectors.joining())
                                    + "The manual is in lib/phaseless/docs, in ImageJ's folder.",
                            26,
                            64);
            text.setLineWrap(true);
            text.setWrapStyleWord(true);
            text.setEditable(false);
            JOptionPane.showMessageDialog(
                    null, new JScrollPane(text), title + ": Help", JOptionPane.PLAIN_MESSAGE);
        }
    }

    private static void layOut(JPanel panel, List<FieldRow> rows) {
        for (int row = 0; row < rows.size(); row++) {
            List<Component> components = rows.get(row).components();
            for (int column = 0; column < components.size(); column++) {
                panel.add(components.get(column), cell(column, row));
            }
        }
    }

    private static GridBagConstraints cell(int column, int row) {
        GridBagConstraints cell = new GridBagConstraints();
        cell.gridx = column;
        cell.gridy = row;
        cell.anchor = column == 0 ? GridBagConstraints.EAST : GridBagConstraints.WEST;
        cell.insets = new Insets(2, column == 0 ? 14 : 6, 2, 0);
        return cell;
    }

    /** Where an instrument has its own field for a general option, that one is shown. */
    private boolean applies(FieldRow row) {
        return isChosen(row)
                && !(row.field().owner().isEmpty()
                        && rows.stream()
                                .anyMatch(other ->
                                        !other.field().owner().isEmpty()
                                                && other.field().name().equals(row.field().name())
                                                && isChosen(other)));
    }

    private boolean isChosen(FieldRow row) {
        return row.field()
                .applies(owner -> rows.get(fields.indexOf(Field.named(fields, owner))).value());
    }

    private void refresh() {
        for (FieldRow row : rows) {
            row.components()
                    .forEach(component ->
                            component.setVisible(
                                    applies(row)
                                            && (advanced.isSelected() || !row.field().advanced())));
        }
        scroller.setVisible(advanced.isSelected());
        scroller.setPreferredSize(
                new Dimension(
                        extra.getPreferredSize().width + 24,
                        Math.min(TALLEST, extra.getPreferredSize().height)));
        Window window = SwingUtilities.getWindowAncestor(panel);
        if (window instanceof JDialog dialog) {
            // JOptionPane fixes its dialog's size.
            dialog.setResizable(true);
            panel.invalidate();
            dialog.pack();
            Rectangle screen = dialog.getGraphicsConfiguration().getBounds();
            dialog.setLocation(
                    Math.max(
                            screen.x,
                            Math.min(dialog.getX(), screen.x + screen.width - dialog.getWidth())),
                    Math.max(
                            screen.y,
                            Math.min(
                                    dialog.getY(),
                                    screen.y + screen.height - dialog.getHeight() - 40)));
        }
    }

    /** The first option is always kept: recorded without any, a command would open its dialog. */
    private Map<String, String> options() {
        Map<String, String> options = new LinkedHashMap<>();
        for (FieldRow row : rows) {
            Field field = row.field();
            boolean main = fields.indexOf(field) == 0;
            if (applies(row)
                    && !row.value().isBlank()
                    && (main || !row.value().equals(field.initial()))) {
                options.put(field.name(), row.value());
            }
        }
        return options;
    }
}
