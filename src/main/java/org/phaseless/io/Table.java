package org.phaseless.io;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.phaseless.image.Details;
import org.phaseless.image.NdArray;
import org.phaseless.option.Length;

/**
 * A table as people save or type it: with commas, semicolons, tabs or spaces, decimal points or
 * commas, and perhaps a title and a header above it.
 *
 * @param names of the columns; none if there is no header
 * @param lines each row's line in the file, from 1
 */
public record Table(List<String> names, List<List<String>> rows, List<Integer> lines) {
    private static final long LARGEST_BYTES = 256 << 20;
    private static final Pattern NUMBER =
            Pattern.compile("(?i)[-+]?((\\d+[.,]?\\d*|[.,]\\d+)(e[-+]?\\d+)?|nan|inf(inity)?)");

    private static final Pattern SPACES = Pattern.compile(" +");
    private static final Pattern NUMERIC = Pattern.compile("[-+.,\\d\\seE]*\\d[-+.,\\d\\seE]*");

    /** A spreadsheet's errors, such as #N/A, begin as comments do. */
    private static final Pattern COMMENT = Pattern.compile("^\\s*#(?!N/A|[A-Z/0]+[!?])\\s*");

    public static Table read(Path file) throws IOException {
        if (Files.size(file) > LARGEST_BYTES) {
            throw new IOException("it is larger than the 256 MB that a table may have");
        }
        List<String> text =
                new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .replace("\ufeff", "")
                        .replace('\u2212', '-')
                        .replace('\u00a0', ' ')
                        .lines()
                        .toList();
        if (text.stream().anyMatch(line -> line.indexOf(0) >= 0)) {
            throw new IOException("it is not text in UTF-8; save it as CSV in that encoding");
        }
        String last =
                text.reversed().stream()
                        .filter(line -> line.matches(".*\\d.*") && !isComment(line))
                        .findFirst()
                        .orElseThrow(() -> new IOException("it has no numbers"));
        Table table = parse(text, delimiter(text, last.strip()));
        if (table.hasNumberWith(",") && table.hasNumberWith(".")) {
            throw new IOException(
                    "it has numbers with commas and with points, so one of them may separate"
                            + " thousands");
        }
        return table;
    }

    private boolean hasNumberWith(String mark) {
        return rows.stream()
                .flatMap(List::stream)
                .anyMatch(cell -> cell.contains(mark) && isNumber(cell));
    }

    private static char delimiter(List<String> text, String last) {
        if (last.contains("\t") || last.contains(";")) {
            return last.contains(";") ? ';' : '\t';
        }
        Supplier<Stream<String>> numeric =
                () -> text.stream().map(String::strip).filter(NUMERIC.asMatchPredicate());
        // One column with decimal commas looks like two, but has rows without any, or a header of
        // one length.
        boolean oneColumn =
                isNumber(last)
                        && numeric.get()
                                .allMatch(Pattern.compile("[-+]?\\d+(,\\d+)?").asMatchPredicate())
                        && (numeric.get().anyMatch(line -> !line.contains(","))
                                || text.stream()
                                        .takeWhile(line -> !isNumber(line.strip()))
                                        .filter(line -> !line.isBlank())
                                        .reduce((_, later) -> later)
                                        .filter(line ->
                                                !line.contains(",")
                                                        && Length.unitOf(line).isPresent())
                                        .isPresent());
        boolean spaced =
                last.contains(" ")
                        && Arrays.stream(last.split(" +"))
                                .allMatch(cell ->
                                        isNumber(cell)
                                                && !cell.endsWith(",")
                                                && !cell.startsWith(","));
        return oneColumn ? ';' : spaced ? ' ' : ',';
    }

    private static Table parse(List<String> text, char delimiter) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        List<Integer> lines = new ArrayList<>();
        List<String> above = List.of();
        List<List<String>> all = new ArrayList<>();
        for (String line : text) {
            all.add(cells(line, delimiter));
        }
        int width =
                IntStream.iterate(all.size() - 1, i -> i >= 0, i -> i - 1)
                        .filter(i -> isData(text.get(i), all.get(i)))
                        .map(i -> all.get(i).size())
                        .findFirst()
                        .orElseThrow(() -> new IOException("it has no row of numbers"));
        for (int i = 0; i < all.size(); i++) {
            List<String> cells = all.get(i);
            boolean data = isData(text.get(i), cells);
            if (data
                    && (cells.size() == width
                            || cells.stream().allMatch(Table::isNumber)
                            || !rows.isEmpty())) {
                if (cells.size() != width) {
                    throw new IOException(
                            "line "
                                    + (i + 1)
                                    + " has "
                                    + cells.size()
                                    + " cells, and the last has "
                                    + width);
                }
                rows.add(cells);
                lines.add(i + 1);
            } else if (!cells.isEmpty() && rows.isEmpty()) {
                above = cells;
            } else if (!cells.isEmpty() && !isComment(text.get(i))) {
                throw new IOException("line " + (i + 1) + " has no numbers");
            }
        }
        // The last columns may have names and no values.
        long places = 1 + text.get(lines.getLast() - 1).chars().filter(c -> c == delimiter).count();
        boolean header =
                above.size() >= width && above.size() <= (delimiter == ' ' ? width : places);
        return new Table(header ? above.subList(0, width) : List.of(), rows, lines);
    }

    private static boolean isData(String line, List<String> cells) {
        return !isComment(line) && cells.stream().anyMatch(Table::isNumber);
    }

    private static boolean isComment(String line) {
        return line.contains("#") && COMMENT.matcher(line).find();
    }

    private static List<String> cells(String line, char delimiter) throws IOException {
        String bare = isComment(line) ? COMMENT.matcher(line).replaceFirst("") : line;
        String tidy = delimiter == ' ' ? SPACES.matcher(bare.strip()).replaceAll(" ") : bare;
        // A parser takes ten times as long to set up as a line without quotes takes to split.
        List<String> cells =
                new ArrayList<>(
                        tidy.contains("\"")
                                ? unquoted(tidy, delimiter)
                                : List.of(tidy.split(String.valueOf(delimiter), -1)));
        cells.replaceAll(String::strip);
        while (!cells.isEmpty() && cells.getLast().isEmpty()) {
            cells.removeLast();
        }
        return cells;
    }

    private static List<String> unquoted(String line, char delimiter) throws IOException {
        try (CSVParser parser =
                CSVParser.parse(
                        line,
                        CSVFormat.DEFAULT
                                .builder()
                                .setDelimiter(delimiter)
                                .setIgnoreSurroundingSpaces(delimiter != ' ' && delimiter != '\t')
                                .setTrailingData(true)
                                .setLenientEof(true)
                                .get())) {
            return parser.stream().flatMap(CSVRecord::stream).toList();
        }
    }

    private static boolean isNumber(String cell) {
        return NUMBER.matcher(cell).matches();
    }

    /** A column's numbers. An empty cell is NaN. */
    public float[] numbers(int column) throws IOException {
        float[] values = new float[rows.size()];
        for (int i = 0; i < values.length; i++) {
            String cell = rows.get(i).get(column).toLowerCase(Locale.ROOT);
            if (!cell.isEmpty() && !isNumber(cell)) {
                throw new IOException(
                        "line "
                                + lines.get(i)
                                + " has '"
                                + rows.get(i).get(column)
                                + "' where a number is needed");
            }
            values[i] =
                    cell.isEmpty() || cell.contains("n")
                            ? Float.NaN
                            : Float.parseFloat(cell.replace(',', '.'));
        }
        return values;
    }

    /** The columns that hold numbers, side by side, and each as a companion if they have names. */
    NdArray toArray(IntPredicate wanted) throws IOException {
        Map<String, NdArray> named = new LinkedHashMap<>();
        List<float[]> columns = new ArrayList<>();
        for (int column :
                IntStream.range(0, rows.getFirst().size())
                        .filter(wanted)
                        .filter(k -> rows.stream().anyMatch(row -> isNumber(row.get(k))))
                        .toArray()) {
            columns.add(numbers(column));
            if (!names.isEmpty()
                    && named.put(names.get(column), NdArray.of(columns.getLast(), rows.size()))
                            != null) {
                throw new IOException(
                        "it has two columns named '"
                                + names.get(column)
                                + "' in the line above its numbers");
            }
        }
        if (columns.isEmpty()) {
            throw new IOException("that column has no numbers");
        }
        NdArray array =
                NdArray.stack(NdArray.unnamed(columns.size(), rows.size()), columns).transposed();
        return (columns.size() == 1 ? array.withAxes(NdArray.unnamed(rows.size())) : array)
                .with(Details.with(named));
    }

    /** The table as a file of arrays: the whole of it, or a column by its name. */
    Archive asArchive() {
        return new Archive() {
            @Override
            public List<Entry> entries() {
                return names.isEmpty()
                        ? List.of(
                                new Entry(
                                        "",
                                        new int[] {rows.size(), rows.getFirst().size()},
                                        "table",
                                        () -> toArray(_ -> true)))
                        : IntStream.range(0, names.size())
                                .mapToObj(k ->
                                        new Entry(
                                                names.get(k),
                                                new int[] {rows.size()},
                                                "column",
                                                isNumber(rows.getLast().get(k))
                                                        ? () -> toArray(column -> column == k)
                                                        : null))
                                .toList();
            }

            @Override
            public Optional<Reader> main() {
                return Optional.of(() -> toArray(_ -> true));
            }
        };
    }

    /** Writes CSV. Text that a spreadsheet would take for a formula gets an apostrophe. */
    public static void write(List<List<Object>> rows, Path file) throws IOException {
        try (CSVPrinter out = CSVFormat.DEFAULT.print(file, StandardCharsets.UTF_8)) {
            for (List<Object> row : rows) {
                out.printRecord(
                        row.stream()
                                .map(cell ->
                                        cell instanceof String text
                                                ? text.replaceFirst("^[\\s]*[=+@-]", "'$0")
                                                : cell));
            }
        }
    }
}
