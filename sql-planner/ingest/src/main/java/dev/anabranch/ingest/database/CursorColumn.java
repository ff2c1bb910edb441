package dev.anabranch.ingest.database;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cursor of an incremental sync: a column whose values increase with each write. The source
 * database compares them, in its own collation. A {@code mark} is the highest value loaded so far,
 * as text.
 */
public final class CursorColumn {
  private final SourceConnection connection;
  private final SourceTable table;
  private final SourceColumn column;
  private final String quoted;
  private final Function<String, Object> parser;

  public CursorColumn(SourceConnection connection, SourceTable table, String name) {
    this.connection = connection;
    this.table = table;
    this.column =
        table
            .column(name)
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_COLUMN.error(
                        "%s has no column '%s' to be the CURSOR.%s",
                        table,
                        name,
                        Suggestions.didYouMean(
                            name, table.columns().stream().map(SourceColumn::name).toList())));
    this.quoted = connection.quote(column.name());
    this.parser =
        column.type().kind().isInteger()
            ? Long::valueOf
            : switch (column.type().kind()) {
              case DECIMAL -> BigDecimal::new;
              case DATE -> LocalDate::parse;
              case TIMESTAMP -> LocalDateTime::parse;
              case TIMESTAMPTZ -> Instant::parse;
              case VARCHAR -> text -> text;
              default ->
                  throw SqlState.TYPE_MISMATCH.error(
                      "The CURSOR '%s' of %s is %s. Name an integer, a decimal, a date, a timestamp or text.",
                      column.name(), table, column.type());
            };
  }

  public String name() {
    return column.name();
  }

  /**
   * The highest value above {@code mark}, or {@code mark} if there is none. An empty mark is below
   * every value.
   */
  public String highest(String mark) {
    SourceColumn max =
        new SourceColumn(name(), column.type(), "MAX(" + quoted + ")", column.getter(), false);
    RowFilter above =
        mark.isEmpty()
            ? RowFilter.ALL
            : new RowFilter(quoted + " > ?", List.of(parser.apply(mark)));
    Object value = null;
    try (SourceRows rows = new SourceRows(connection, table, List.of(max), above)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        value = row[0];
      }
    }
    if (value instanceof String && column.type().kind() != TypeKind.VARCHAR) {
      throw SqlState.BAD_VALUE.error(
          "The CURSOR '%s' of %s holds '%s', which no later value could pass.",
          name(), table, value);
    }
    return value == null ? mark : value.toString();
  }

  /** The rows up to {@code last}, and those whose cursor is null: the filter of a first load. */
  public RowFilter upTo(String last) {
    return last.isEmpty()
        ? new RowFilter(quoted + " IS NULL", List.of())
        : new RowFilter(quoted + " IS NULL OR " + quoted + " <= ?", List.of(parser.apply(last)));
  }

  /**
   * The rows after {@code mark} (or from it, if {@code withMark}), up to and including {@code
   * last}.
   */
  public RowFilter between(String mark, boolean withMark, String last) {
    if (last.isEmpty()) {
      return new RowFilter("1 = 0", List.of());
    } else if (mark.isEmpty()) {
      return new RowFilter(quoted + " <= ?", List.of(parser.apply(last)));
    }
    return new RowFilter(
        quoted + (withMark ? " >= ? AND " : " > ? AND ") + quoted + " <= ?",
        List.of(parser.apply(mark), parser.apply(last)));
  }
}
