package org.phaseless.fiji;

import ij.WindowManager;
import ij.io.OpenDialog;
import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.event.FocusAdapter;
import java.awt.event.FocusEvent;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextField;
import org.phaseless.protocol.Field;

/** One option in a dialog: its label and the control for its kind. */
final class FieldRow {
    private static final int CONTROL_WIDTH = 300;

    private final Field field;
    private final JLabel label;
    private final JPanel control = new JPanel(new BorderLayout(4, 0));
    private final Supplier<String> value;

    /**
     * The listener hears of each new choice, and the reader gets the help when the field has the
     * focus.
     */
    FieldRow(Field field, String initial, Runnable listener, Consumer<String> reader) {
        this.field = field;
        String words =
                field.name()
                        .replace('-', ' ')
                        .replaceAll("\\bna\\b", "NA")
                        .replaceFirst("^led", "LED")
                        .replace(" roi", " ROI");
        label = new JLabel(words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1));
        JComponent editor;
        if (field.kind() == Field.Kind.FLAG) {
            JCheckBox box = new JCheckBox("", Boolean.parseBoolean(initial));
            editor = box;
            value = () -> String.valueOf(box.isSelected());
        } else if (field.kind() == Field.Kind.ARRAY || !field.choices().isEmpty()) {
            JComboBox<String> list = list(initial);
            list.addActionListener(event -> listener.run());
            editor = list;
            value =
                    () ->
                            String.valueOf(
                                    list.isEditable()
                                            ? list.getEditor().getItem()
                                            : list.getSelectedItem());
            if (list.isEditable()) {
                addBrowse(list::setSelectedItem);
            }
        } else {
            JTextField text = new JTextField(initial);
            editor = text;
            value = text::getText;
            if (field.kind() == Field.Kind.FILE) {
                addBrowse(text::setText);
            }
        }
        control.add(editor);
        control.setPreferredSize(
                new Dimension(CONTROL_WIDTH, new JComboBox<String>().getPreferredSize().height));
        label.setLabelFor(editor);
        editor.setName(field.name());
        String help = "<html><body style='width:280px'>" + field.help() + ".";
        label.setToolTipText(help);
        editor.setToolTipText(help);
        Component focused =
                editor instanceof JComboBox<?> list && list.isEditable()
                        ? list.getEditor().getEditorComponent()
                        : editor;
        focused.addFocusListener(
                new FocusAdapter() {
                    @Override
                    public void focusGained(FocusEvent event) {
                        reader.accept(label.getText() + ": " + field.help() + ".");
                    }
                });
    }

    private JComboBox<String> list(String initial) {
        JComboBox<String> list =
                new JComboBox<>(
                        field.kind() == Field.Kind.ARRAY
                                ? WindowManager.getImageTitles()
                                : field.choices().toArray(String[]::new));
        DefaultListCellRenderer plainText = new DefaultListCellRenderer();
        plainText.putClientProperty(
                "html.disable", true); // A window's title is text, whatever it holds.
        list.setRenderer(plainText);
        list.setEditable(field.kind() != Field.Kind.CHOICE);
        list.setSelectedItem(initial);
        return list;
    }

    private void addBrowse(Consumer<String> target) {
        JButton browse = new JButton("Browse...");
        browse.addActionListener(event -> {
            JFileChooser chooser = new JFileChooser(OpenDialog.getDefaultDirectory());
            chooser.setFileSelectionMode(JFileChooser.FILES_AND_DIRECTORIES);
            if (chooser.showDialog(control, "Choose") == JFileChooser.APPROVE_OPTION) {
                target.accept(chooser.getSelectedFile().getPath());
            }
        });
        control.add(browse, BorderLayout.EAST);
    }

    Field field() {
        return field;
    }

    String value() {
        return value.get();
    }

    /** The label, and then the control. */
    List<Component> components() {
        return List.of(label, control);
    }
}
