package dev.anabranch.jdbc.console;

import dev.anabranch.jdbc.tool.ResultRows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as text. The page draws each grid the same way.
 *
 * @param more whether there are rows beyond these
 */
record Grid(List<Column> columns, List<Row> rows, boolean more) {
  private static final int MAX_CELL_LENGTH = 1000;

  /** The note says how the column itself changed. */
  record Column(String name, String type, boolean number, boolean key, @Nullable String note) {}

  /**
   * One row, in each version that has it.
   *
   * @param kind how it changed or conflicts
   */
  record Row(String kind, List<Version> versions) {}

  /**
   * A row's values on one side.
   *
   * @param cells none if that side lacks the row
   * @param marked the cells that differ from the first version's
   */
  record Version(String side, List<@Nullable String> cells, List<Integer> marked) {
    Version {
      cells = new ArrayList<>(cells);
      cells.replaceAll(Grid::shortened);
    }
  }

  static Column column(
      ResultRows rows, int index, String name, boolean key, @Nullable String note) {
    return new Column(name, rows.type(index).toString(), rows.isNumber(index), key, note);
  }

  private static @Nullable String shortened(@Nullable String text) {
    return text == null || text.codePointCount(0, text.length()) <= MAX_CELL_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CELL_LENGTH)) + "…";
  }
}
