package org.phaseless.fiji;

import ij.ImagePlus;
import ij.WindowManager;
import java.awt.Component;
import java.awt.EventQueue;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.awt.Window;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.swing.JCheckBox;
import javax.swing.JDialog;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;
import org.phaseless.protocol.Field;

/**
 * A command's dialog, made from its schema. It shows only the options that apply to the choices
 * made.
 */
final class OptionsDialog {
    /** What each command was last given, to start from. Files to write are never carried over. */
    private static final Map<String, Map<String, String>> LAST = new ConcurrentHashMap<>();

    private final List<Field> fields;
    private final List<FieldRow> rows = new ArrayList<>();
    private final JPanel panel = new JPanel(new GridBagLayout());
    private final JTextArea help = new JTextArea(4, 0);
    private final JCheckBox advanced = new JCheckBox("Advanced");

    private OptionsDialog(List<Field> fields, Map<String, String> last) {
        this.fields = fields;
        Map<String, String> guessed = guesses(fields);
        JPanel extra = new JPanel(new GridBagLayout());
        for (Field field : fields) {
            String remembered =
                    isWorthKeeping(field, last.get(field.name())) ? last.get(field.name()) : null;
            String initial =
                    guessed.getOrDefault(
                            field.name(), Objects.requireNonNullElse(remembered, field.initial()));
            rows.add(new FieldRow(field, initial, this::refresh, help::setText));
            advanced.setSelected(
                    advanced.isSelected()
                            || (field.advanced() && !initial.equals(field.initial())));
        }
        layOut(panel, rows.stream().filter(row -> !row.field().advanced()).toList());
        layOut(extra, rows.stream().filter(row -> row.field().advanced()).toList());
        advanced.addActionListener(event -> refresh());
        panel.add(advanced, cell(1, fields.size()));
        GridBagConstraints beside = cell(2, 0);
        beside.gridheight = fields.size() + 2;
        beside.anchor = GridBagConstraints.NORTHWEST;
        beside.insets = new Insets(0, 0, 0, 0);
        panel.add(extra, beside);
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
                    OptionsDialog dialog =
                            new OptionsDialog(fields, LAST.getOrDefault(command, Map.of()));
                    String title =
                            "Phaseless "
                                    + command.substring(0, 1).toUpperCase(Locale.ROOT)
                                    + command.substring(1);
                    if (JOptionPane.showConfirmDialog(
                                    null,
                                    dialog.panel,
                                    title,
                                    JOptionPane.OK_CANCEL_OPTION,
                                    JOptionPane.PLAIN_MESSAGE)
                            == JOptionPane.OK_OPTION) {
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
        LAST.put(command, options);
        return options;
    }

    private static boolean isWorthKeeping(Field field, @Nullable String value) {
        return value != null
                && switch (field.kind()) {
                    case ARRAY -> WindowManager.getImage(value) != null || new File(value).isFile();
                    case FILE -> false;
                    default ->
                            field.owner().isEmpty()
                                    ? !field.name().equals("overwrite")
                                    : !field.advanced();
                };
    }

    /**
     * The active image as input, and a window that was opened with it, such as NAME-masks, as its
     * operator.
     */
    private static Map<String, String> guesses(List<Field> fields) {
        Map<String, String> guessed = new HashMap<>();
        ImagePlus active = WindowManager.getCurrentImage();
        if (active != null) {
            guessed.put("input", active.getTitle());
            for (Field field : fields) {
                String sibling =
                        active.getTitle()
                                .replaceFirst("-measurements(-\\d+)?$", "-" + field.name() + "$1");
                if (field.kind() == Field.Kind.ARRAY
                        && !field.owner().isEmpty()
                        && !sibling.equals(active.getTitle())
                        && WindowManager.getImage(sibling) != null) {
                    guessed.put(field.name(), sibling);
                    guessed.put(field.owner(), field.ownerValue());
                }
            }
        }
        return guessed;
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
    return isChosen(row) && !(row.field().owner().isEmpty() && rows.stream().anyMatch(other -> !other.field().owner().isEmpty() && other.field().name().equals(row.field().name()) && isChosen(other)));
}

private boolean isChosen(FieldRow row) { return row.field()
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
        Window window = SwingUtilities.getWindowAncestor(panel);
        if (window instanceof JDialog dialog) {
            // JOptionPane fixes its dialog's size.
            dialog.setResizable(true);
            panel.invalidate();
            dialog.pack();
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
