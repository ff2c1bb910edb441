package dev.anabranch.compiler.parse;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The statements that change rows. A {@code DEFAULT} value is a call of that {@code SqlKind}. */
public sealed interface Dml extends Syntax {
  TableName table();

  @Nullable String alias();

  /** Whether it can delete or update a row that is there. */
  default boolean removesRows() {
    if (this instanceof Insert insert) {
      OnConflict upsert = insert.onConflict();
      return insert.overwrite() || (upsert != null && !upsert.assignments().isEmpty());
    }
    return !(this instanceof Merge merge)
        || merge.clauses().stream()
            .map(When::action)
            .anyMatch(action -> action instanceof UpdateRow || action instanceof DeleteRow);
  }

  /**
   * {@code INSERT INTO} and {@code INSERT OVERWRITE}.
   *
   * @param columns none if not listed
   * @param source a query, often a {@code VALUES} call of {@code ROW}s; null for {@code DEFAULT
   *     VALUES}
   */
  record Insert(
      TableName table,
      @Nullable String alias,
      List<String> columns,
      @Nullable SqlNode source,
      boolean overwrite,
      @Nullable Fragment replaceWhere,
      @Nullable OnConflict onConflict)
      implements Dml {}

  /**
   * {@code ON CONFLICT [(columns) | ON CONSTRAINT name] DO NOTHING | DO UPDATE SET ... [WHERE]}.
   *
   * @param assignments none for {@code DO NOTHING}
   */
  record OnConflict(
      List<String> columns,
      @Nullable String constraint,
      List<Assignment> assignments,
      @Nullable SqlNode where) {}

  /** {@code column = value}. The column may be qualified, or be a path into a struct. */
  record Assignment(List<String> column, SqlNode value) {}

  /** {@code from} is the {@code FROM} clause of other tables to join with. */
  record Update(
      TableName table,
      @Nullable String alias,
      List<Assignment> assignments,
      @Nullable SqlNode from,
      @Nullable SqlNode where)
      implements Dml {}

  /** {@code using} is the {@code FROM} clause of other tables to join with. */
  record Delete(
      TableName table, @Nullable String alias, @Nullable SqlNode using, @Nullable SqlNode where)
      implements Dml {}

  /** {@code source} is a {@code FROM} item with its alias. */
  record Merge(
      TableName table, @Nullable String alias, SqlNode source, SqlNode on, List<When> clauses)
      implements Dml {}

  /** Which rows a {@code WHEN} clause is about. */
  enum Match {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  record When(Match match, @Nullable SqlNode condition, Action action) {}

  /** What follows {@code THEN}. */
  sealed interface Action {}

  record UpdateRow(List<Assignment> assignments) implements Action {}

  record DeleteRow() implements Action {}

  /** No columns means all of them, and no values means {@code DEFAULT VALUES}. */
  record InsertRow(List<String> columns, List<SqlNode> values) implements Action {}

  record DoNothing() implements Action {}
}
