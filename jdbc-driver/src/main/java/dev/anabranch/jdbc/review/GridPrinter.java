package dev.anabranch.jdbc.review;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a grid as a table of bounded size, under a line that names its changed columns. */
record GridPrinter(Markup markup) {
  private static final int MOST_COLUMNS = 10;
  private static final int MOST_NAMED = 30;
  private static final int LONGEST_CELL = 80;

  String name(String text) {
    return markup.quoted(CellText.cut(CellText.visible(text), 0, LONGEST_CELL));
  }

  /** Empty if no column is marked. */
  String markedColumns(String lead, Grid grid) {
    List<Grid.Column> marked = grid.columns().stream().filter(Grid.Column::marked).toList();
    return marked.isEmpty()
        ? ""
        : lead
            + " "
            + marked.stream()
                .limit(MOST_NAMED)
                .map(
                    column ->
                        name(column.name())
                            + (column.modified() > 0
                                ? " (" + ReviewReport.counted(column.modified(), "row") + ")"
                                : ""))
                .collect(joining(", "))
            + (marked.size() > MOST_NAMED
                ? " and " + (marked.size() - MOST_NAMED) + " more."
                : ".");
  }

  /** {@code sides} has the markup that labels each side. */
  String table(Grid grid, Map<String, String> sides) {
    int width = Math.min(MOST_COLUMNS, grid.columns().size());
    List<String> header = new ArrayList<>(List.of(""));
    grid.columns()
        .subList(0, width)
        .forEach(
            column ->
                header.add(
                    name(column.name())
                        + (column.note() == null ? "" : " (" + name(column.note()) + ")")));
    List<List<String>> lines = new ArrayList<>();
    for (Grid.Row whole : grid.rows()) {
      Grid.Row row = whole.cutTo(LONGEST_CELL);
      if (row.kind().equals("modified")) {
        Grid.Version old = row.versions().get(0);
        Grid.Version now = row.versions().get(1);
        lines.add(
            line(
                "~",
                width,
                i ->
                    now.marked().contains(i)
                        ? (value(old, i).isEmpty() ? markup.nothing() : value(old, i))
                            + " → "
                            + markup.strong(value(now, i))
                        : value("".equals(now.cells().get(i)) ? old : now, i)));
      } else {
        row.versions()
            .forEach(
                version ->
                    lines.add(
                        line(
                            sides.getOrDefault(version.side(), version.side()),
                            width,
                            i -> cell(version, i))));
      }
    }
    int hidden = grid.columns().size() - width;
    return markup.table(header, lines)
        + (hidden == 0
            ? ""
            : "\n\nNot shown: " + ReviewReport.counted(hidden, "more column") + ".");
  }

  private static List<String> line(String label, int width, IntFunction<String> cell) {
    return Stream.concat(Stream.of(label), IntStream.range(0, width).mapToObj(cell)).toList();
  }

  private String cell(Grid.Version version, int column) {
    if (version.cells().isEmpty()) {
      return column == 0 ? "(" + version.absence() + ")" : "";
    }
    String value = value(version, column);
    return version.conflicting().contains(column)
        ? "⚠ " + markup.strong(value)
        : version.marked().contains(column) && !value.isEmpty() ? markup.strong(value) : value;
  }

  private String value(Grid.Version version, int column) {
    String text = version.cells().get(column);
    return text == null ? markup.nothing() : markup.quoted(text);
  }
}
