package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes one table's rows, bound and ready to run. If it fails, its files are
 * deleted and the table object must be discarded.
 */
public sealed interface Modification permits RowModification, Overwrite, DeleteAll {
  /** The plan for {@code EXPLAIN}. Running it finds the rows, but writes nothing. */
  Plan plan();

  /**
   * Applies the change to the table object. Call it once; the caller then saves and commits the
   * table.
   */
  Result run();

  /** Binds the statement, and writes nothing yet. */
  static Modification bind(Dml statement, VersionedTable table, QueryContext context) {
    return bind(statement, TargetTable.of(table, statement.alias(), context));
  }

  /**
   * For {@code RETURNING}: running it passes {@code returned} the rows that it writes, or those
   * that a {@code DELETE} removes.
   */
  static Modification bind(
      Dml statement,
      VersionedTable table,
      QueryContext context,
      @Nullable Consumer<Batch> returned) {
    if (returned != null
        && (statement instanceof Dml.Merge
            || (statement instanceof Dml.Insert insert && insert.overwrite()))) {
      throw SqlState.NOT_SUPPORTED.error(
          "RETURNING is supported only after INSERT INTO, UPDATE and DELETE.");
    }
    return bind(statement, TargetTable.of(table, statement.alias(), context, returned));
  }

  /**
   * Binds and optimizes the statement for any number of runs. Empty if each run must {@link #bind}
   * it, because its plan goes by the run's values or its memory.
   */
  static Optional<PlannedChange> plan(
      Dml statement,
      VersionedTable table,
      QueryContext context,
      @Nullable Consumer<Batch> returned) {
    if (statement instanceof Dml.Delete delete) {
      TargetTable target = TargetTable.of(table, delete.alias(), context, returned);
      RowChanges changes = UpdatePlanner.delete(delete.using(), delete.where(), target);
      // A condition that reads no column may turn out to make it a DeleteAll.
      return changes.plan().inputs().get(0) instanceof Plan.Filter where
              && !Exprs.columns(where.condition()).isEmpty()
          ? Optional.of(new RowModification(target, changes, false).optimized())
          : Optional.empty();
    }
    if (statement instanceof Dml.Insert insert
        && (insert.overwrite() || UpsertPlanner.goesByMemory(insert))) {
      return Optional.empty();
    }
    return Optional.of(((RowModification) bind(statement, table, context, returned)).optimized());
  }

  private static Modification bind(Dml statement, TargetTable target) {
    return statement.accept(
        new Dml.Visitor<Modification>() {
          @Override
          public Modification visit(Dml.Insert insert) {
            return insert(insert, target);
          }

          @Override
          public Modification visit(Dml.Update update) {
            return new RowModification(target, UpdatePlanner.update(update, target), false);
          }

          @Override
          public Modification visit(Dml.Delete delete) {
            return DeleteAll.appliesTo(delete, target)
                ? new DeleteAll(target)
                : new RowModification(
                    target, UpdatePlanner.delete(delete.using(), delete.where(), target), false);
          }

          @Override
          public Modification visit(Dml.Merge merge) {
            return new RowModification(target, MergePlanner.plan(merge, target), false);
          }
        });
  }

  private static Modification insert(Dml.Insert insert, TargetTable target) {
    Plan rows = InsertPlanner.rows(insert, target);
    boolean listed = insert.source() == null || !insert.source().valueRows().isEmpty();
    RowChanges changes =
        insert.onConflict() == null
            ? RowChanges.inserting(rows, new RowChanges.ChangeOnce())
            : UpsertPlanner.plan(insert.onConflict(), rows, target);
    return insert.overwrite()
        ? new Overwrite(insert, target, changes, listed)
        : new RowModification(target, changes, listed);
  }

  /** Inserts rows that have the table's columns and types, as {@code CREATE TABLE AS} does. */
  static Modification insertRows(Plan rows, VersionedTable table, QueryContext context) {
    return new RowModification(
        TargetTable.of(table, null, context),
        RowChanges.inserting(rows, new RowChanges.ChangeOnce()),
        false);
  }

  /** Gives every row the default or a new identity value in a column, which may hold nulls. */
  static Modification fillColumn(String column, VersionedTable table, QueryContext context) {
    TargetTable target = TargetTable.of(table, null, context);
    return new RowModification(target, UpdatePlanner.fill(target.position(column), target), false);
  }

  /** Gives every row a value in a column, which is computed from the row as for {@code shownAs}. */
  static Modification convertColumn(
      String column,
      Target shownAs,
      ParsedExpression value,
      VersionedTable table,
      QueryContext context) {
    TargetTable target = TargetTable.of(table, null, context);
    return new RowModification(
        target, UpdatePlanner.convert(target.position(column), shownAs, value, target), false);
  }

  /** {@code TRUNCATE}: drops every file without reading it. */
  static void truncate(VersionedTable table, QueryContext context) {
    TableContents before = table.contents();
    TargetTable target = TargetTable.of(table, null, context);
    try (TableEdit edit = new TableEdit(target)) {
      edit.removeAll();
      edit.commit();
    }
    target.declareOverwrite(TableChange.of(table.entry().id(), TableChange.Kind.TRUNCATE), before);
  }
}
