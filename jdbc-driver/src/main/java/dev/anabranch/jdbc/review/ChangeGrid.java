package dev.anabranch.jdbc.review;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.diff.ChangedRows;
import dev.anabranch.database.diff.ChangedRows.Cell;
import dev.anabranch.database.diff.ChangedRows.ChangedRow;
import dev.anabranch.database.diff.ChangedRows.PairedColumn;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.ValueText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects a table's changed rows into a grid. */
final class ChangeGrid {
  private final ChangedRows changed;
  private final List<PairedColumn> columns;
  private final int limit;
  private final ZoneId zone;
  private final Grid.Rows rows = new Grid.Rows();
  private boolean more;

  ChangeGrid(ChangedRows changed, int limit, ZoneId zone) {
    this.changed = changed;
    this.columns = changed.columns();
    this.limit = limit;
    this.zone = zone;
  }

  void add(ChangedRow row) {
    more = rows.list().size() == limit;
    if (more) {
      return;
    }
    List<Grid.Version> versions = new ArrayList<>();
    if (!row.before().isEmpty()) {
      versions.add(new Grid.Version("from", texts(row.before()), row.changed()));
    }
    if (!row.after().isEmpty()) {
      versions.add(new Grid.Version("to", texts(row.after()), row.changed()));
    }
    rows.add(
        new Grid.Row(
            row.kind(), versions, keyOf(row.after().isEmpty() ? row.before() : row.after())));
  }

  private List<@Nullable String> texts(List<@Nullable Cell> cells) {
    List<@Nullable String> texts = new ArrayList<>();
    cells.forEach(
        cell -> texts.add(cell == null ? "" : CellText.of(cell.value(), cell.type(), zone)));
    return texts;
  }

  /** Empty for a row from before the key that lacks a part of it. */
  private Map<String, String> keyOf(List<@Nullable Cell> cells) {
    Map<String, String> key = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Cell cell = cells.get(i);
      if (columns.get(i).keyPosition() >= 0) {
        if (cell == null || cell.value() == null) {
          return Map.of();
        }
        key.put(
            requireNonNull(columns.get(i).after()).name(),
            ValueText.of(cell.value(), cell.type(), zone));
      }
    }
    return key;
  }

  Grid build(boolean anyModified, List<Grid.Origin> origins) {
    List<Long> modified =
        anyModified ? changed.modifiedByColumn() : Collections.nCopies(columns.size(), 0L);
    List<Grid.Row> shown = changed.pairsByKey() ? rows.list() : SimilarRows.sideBySide(rows.list());
    Set<Integer> marked = new HashSet<>();
    shown.forEach(row -> row.versions().forEach(version -> marked.addAll(version.marked())));
    List<Grid.Column> headings = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      PairedColumn column = columns.get(i);
      headings.add(
          Grid.Column.of(
                  requireNonNullElse(column.after(), column.before()), column.keyPosition() >= 0)
              .with(
                  noteOn(column.before(), column.after()),
                  modified.get(i) > 0 || marked.contains(i),
                  modified.get(i)));
    }
    return new Grid(headings, shown, more, origins).withChangesInSight();
  }

  private static @Nullable String noteOn(@Nullable Field before, @Nullable Field after) {
    if (before == null || after == null) {
      return before == null ? "added" : "dropped";
    }
    String was =
        (before.name().equals(after.name()) ? "" : " " + before.name())
            + (before.type().toString().equals(after.type().toString()) ? "" : " " + before.type());
    return was.isEmpty() ? null : "was" + was;
  }
}
