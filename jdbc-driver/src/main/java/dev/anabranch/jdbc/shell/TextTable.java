package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Prints a result in columns. The first rows set the widths, so that any number can stream. */
final class TextTable {
  private static final int MEASURED_ROWS = 1000;
  private static final int WIDEST_PADDING = 120;

  private final ResultSet result;
  private final ResultSetMetaData columns;
  private final PrintWriter out;
  private final int[] widths;

  TextTable(ResultSet result, PrintWriter out) throws SQLException {
    this.result = result;
    this.columns = result.getMetaData();
    this.out = out;
    this.widths = new int[columns.getColumnCount()];
  }

  static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  void print() throws SQLException {
    String[] header = new String[widths.length];
    for (int i = 0; i < header.length; i++) {
      header[i] = visible(columns.getColumnLabel(i + 1));
    }
    List<String[]> first = new ArrayList<>();
    while (first.size() < MEASURED_ROWS && result.next()) {
      first.add(cells());
    }
    measure(header);
    first.forEach(this::measure);

    printRow(header);
    out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
    for (String[] row : first) {
      printRow(row);
    }
    long count = first.size();
    for (; result.next(); count++) {
      printRow(cells());
    }
    out.println("(" + rows(count) + ")");
  }

  private String[] cells() throws SQLException {
    String[] cells = new String[widths.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = visible(requireNonNullElse(result.getString(i + 1), "NULL"));
    }
    return cells;
  }

  /** Stored text must not steer the terminal. */
  static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\n' && Character.isISOControl(c)) {
        shown.append(c == '\t' ? "\\t" : "\\x%02x".formatted((int) c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  private void measure(String[] cells) {
    for (int i = 0; i < cells.length; i++) {
      int widest = cells[i].lines().mapToInt(TextTable::width).max().orElse(0);
      widths[i] = Math.min(WIDEST_PADDING, Math.max(widths[i], widest));
    }
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private void printRow(String[] cells) throws SQLException {
    List<List<String>> lines = Arrays.stream(cells).map(cell -> cell.lines().toList()).toList();
    int height = Math.max(1, lines.stream().mapToInt(List::size).max().orElse(0));
    for (int line = 0; line < height; line++) {
      StringJoiner text = new StringJoiner(" | ");
      for (int i = 0; i < cells.length; i++) {
        String part = line < lines.get(i).size() ? lines.get(i).get(line) : "";
        String padding = " ".repeat(Math.max(0, widths[i] - width(part)));
        text.add(
            columns.isSigned(i + 1)
                ? padding + part
                : i == cells.length - 1 ? part : part + padding);
      }
      out.println(text);
    }
  }
}
