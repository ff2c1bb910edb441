package dev.anabranch.jdbc.review;

import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as text: a table's own, changed ones, or those in conflict.
 *
 * @param more whether there are rows beyond these
 * @param origins where the history of a row with a key can be looked up
 */
public record Grid(List<Column> columns, List<Row> rows, boolean more, List<Origin> origins) {
  /** In a wider grid, a change could be out of sight. */
  private static final int NARROW = 6;

  /**
   * A column's heading.
   *
   * @param note how the column itself changed
   * @param marked whether a row differs in it
   * @param modified how many rows of the whole diff do, if they are paired by a key
   */
  public record Column(
      String name,
      String type,
      boolean number,
      boolean key,
      @Nullable String note,
      boolean marked,
      long modified) {
    public static Column of(Field field, boolean key) {
      return new Column(
          field.name(),
          field.type().toString(),
          field.type().kind().isNumeric(),
          key,
          null,
          false,
          0);
    }

    Column with(@Nullable String otherNote, boolean isMarked, long rows) {
      return new Column(name, type, number, key, otherNote, isMarked, rows);
    }
  }

  /**
   * One row, in each of its versions.
   *
   * @param kind how it changed or conflicts
   * @param key its primary key as text, by the columns' names; empty if it has none
   */
  public record Row(String kind, List<Version> versions, Map<String, String> key) {
    /** See {@link CellText#together}. */
    public Row cutTo(int length) {
      List<Version> cut =
          versions.stream()
              .map(
                  old ->
                      new Version(
                          old.side,
                          new ArrayList<>(old.cells),
                          old.marked,
                          old.conflicting,
                          old.absence))
              .toList();
      List<Version> present = cut.stream().filter(version -> !version.cells.isEmpty()).toList();
      for (int column = 0; !present.isEmpty() && column < present.get(0).cells.size(); column++) {
        List<@Nullable String> cell = new ArrayList<>();
        for (Version version : present) {
          cell.add(version.cells.get(column));
        }
        cell = CellText.together(cell, length);
        for (int i = 0; i < present.size(); i++) {
          present.get(i).cells.set(column, cell.get(i));
        }
      }
      return new Row(kind, cut, key);
    }
  }

  /**
   * A row's values on one side.
   *
   * @param cells none if that side lacks the row. A cell is empty if it lacks the column
   * @param marked the cells that changed
   * @param conflicting those of them that a merge cannot settle
   * @param absence what the side did, if it has no cells
   */
  public record Version(
      String side,
      List<@Nullable String> cells,
      List<Integer> marked,
      List<Integer> conflicting,
      @Nullable String absence) {
    public Version(String side, List<@Nullable String> cells, List<Integer> marked) {
      this(side, cells, marked, List.of(), null);
    }

    private Version arranged(List<Integer> order) {
      List<@Nullable String> moved = new ArrayList<>();
      if (!cells.isEmpty()) {
        order.forEach(column -> moved.add(cells.get(column)));
      }
      return new Version(
          side,
          moved,
          marked.stream().map(order::indexOf).toList(),
          conflicting.stream().map(order::indexOf).toList(),
          absence);
    }
  }

  /** A table at a commit, on one side of a conflict or on none. */
  public record Origin(String side, String commit, String schema, String name) {}

  /** Keeps rows as they are read. Long values stay whole until they have taken a few megabytes. */
  public static final class Rows {
    private static final int BUDGET = 4_000_000;
    private static final int LONGEST_CELL = 100_000;
    private static final int LONGEST_CELL_PAST_BUDGET = 500;

    private final List<Row> kept = new ArrayList<>();
    private long characters;

    public void add(Row row) {
      Row cut = row.cutTo(characters < BUDGET ? LONGEST_CELL : LONGEST_CELL_PAST_BUDGET);
      cut.versions.forEach(
          version -> version.cells.forEach(cell -> characters += cell == null ? 0 : cell.length()));
      kept.add(cut);
    }

    public List<Row> list() {
      return kept;
    }
  }

  /** If it is wide, puts the key and the marked columns first. */
  Grid withChangesInSight() {
    if (columns.size() <= NARROW || columns.stream().noneMatch(Column::marked)) {
      return this;
    }
    // With no key, the first column is the likeliest to tell the rows apart.
    boolean keyless = columns.stream().noneMatch(Column::key);
    List<Integer> order =
        IntStream.range(0, columns.size())
            .boxed()
            .sorted(
                Comparator.comparing(
                    i ->
                        columns.get(i).key || (keyless && i == 0)
                            ? 0
                            : columns.get(i).marked ? 1 : 2))
            .toList();
    return new Grid(
        order.stream().map(columns::get).toList(),
        rows.stream()
            .map(
                row ->
                    new Row(
                        row.kind,
                        row.versions.stream().map(version -> version.arranged(order)).toList(),
                        row.key))
            .toList(),
        more,
        origins);
  }
}
