package dev.anabranch.jdbc.shell;

import static dev.anabranch.jdbc.shell.TerminalText.visible;
import static dev.anabranch.jdbc.shell.TerminalText.width;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.anabranch.jdbc.tool.ResultRows;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Prints a result in columns. The first rows set the widths, so that any number can stream. */
final class TextTable {
  private static final int MEASURED_ROWS = 1000;
  private static final int WIDEST_PADDING = 120;
  private static final String BAR = " | ";
  private static final List<String> COMMAND_COLUMNS = List.of("ok", "summary");

  private final ResultOutput page;
  private final ResultRows rows;
  private final PrintWriter out;
  private final int screenWidth;
  private final String[] header;
  private final int[] widths;
  private long records;

  TextTable(ResultOutput page, int screenWidth) {
    this.page = page;
    this.rows = page.rows;
    this.out = page.out;
    this.screenWidth = screenWidth;
    this.header = rows.labels().stream().map(TerminalText::visible).toArray(String[]::new);
    this.widths = new int[header.length];
  }

  /** Whether these are the columns with which a command says that it is done. */
  static boolean isAcknowledgement(ResultRows rows) {
    return rows.labels().equals(COMMAND_COLUMNS);
  }

  void print() {
    List<String[]> first = new ArrayList<>();
    while (first.size() < MEASURED_ROWS && page.next()) {
      first.add(cells());
    }
    measure(header);
    first.forEach(this::measure);

    int tableWidth = Arrays.stream(widths).sum() + BAR.length() * (widths.length - 1);
    boolean fits = tableWidth <= screenWidth || widths.length == 1 || first.isEmpty();
    if (fits) {
      printRow(header);
      out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
    }
    Consumer<String[]> printer = fits ? this::printRow : this::printRecord;
    first.forEach(printer);
    while (page.next()) {
      printer.accept(cells());
    }
    out.println("(" + TerminalText.rows(page.count()) + ")");
  }

  private String[] cells() {
    String[] cells = new String[widths.length];
    Arrays.setAll(cells, i -> visible(requireNonNullElse(rows.text(i), "NULL")));
    return cells;
  }

  private void measure(String[] cells) {
    for (int i = 0; i < cells.length; i++) {
      int widest = cells[i].lines().mapToInt(TerminalText::width).max().orElse(0);
      widths[i] = Math.min(WIDEST_PADDING, Math.max(widths[i], widest));
    }
  }

  private void printRow(String[] cells) {
    List<List<String>> lines = Arrays.stream(cells).map(cell -> cell.lines().toList()).toList();
    int height = Math.max(1, lines.stream().mapToInt(List::size).max().orElse(0));
    for (int line = 0; line < height; line++) {
      StringJoiner text = new StringJoiner(BAR);
      for (int i = 0; i < cells.length; i++) {
        String part = line < lines.get(i).size() ? lines.get(i).get(line) : "";
        String padding = padding(part, widths[i]);
        text.add(rows.isNumber(i) ? padding + part : i == cells.length - 1 ? part : part + padding);
      }
      out.println(text);
    }
  }

  /** Prints one row with a line for each column, for tables too wide for the screen. */
  private void printRecord(String[] cells) {
    int labelWidth = Arrays.stream(header).mapToInt(TerminalText::width).max().orElse(0);
    out.println("-- row " + ++records + " --");
    for (int i = 0; i < cells.length; i++) {
      String value = cells[i].replace("\n", "\n" + " ".repeat(labelWidth) + BAR);
      out.println(header[i] + padding(header[i], labelWidth) + BAR + value);
    }
  }

  private static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - width(text)));
  }
}
