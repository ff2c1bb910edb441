package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.BatchModification;
import dev.anabranch.database.modify.DeletedRange;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code MERGE INTO}. */
public record ChangeRows(Dml syntax) implements Explainable<StatementContext>, Batchable {
  @Override
  public Result run(StatementContext context) {
    return change(
        context,
        List.of(context.evaluation().parameters()),
        table -> Modification.bind(syntax, table, context).run());
  }

  @Override
  public BatchResult runBatch(StatementContext context, List<List<@Nullable Object>> rows) {
    return change(context, rows, table -> BatchModification.run(syntax, rows, table, context));
  }

  /**
   * Loads the table, applies {@code edit}, and saves it in the transaction. {@code entries} has the
   * parameters of each execution that {@code edit} performs.
   */
  <T> T change(
      StatementContext context,
      List<? extends List<? extends @Nullable Object>> entries,
      Function<VersionedTable, T> edit) {
    ResolvedName place = context.writable(syntax.table());
    VersionedTable table = load(context, place);
    if (!(syntax instanceof Dml.Insert insert) || insert.onConflict() != null) {
      context.transaction().recordRead(place.revision(), table.entry().key());
    }
    List<DeletedRange.Found> deleted = new ArrayList<>();
    if (syntax instanceof Dml.Delete delete
        && table.mergesAsBag()
        && context.transaction().hasSeveralStatements()) {
      // A later statement may fill the range again, which would make the two an overwrite.
      entries.forEach(
          entry -> deleted.add(DeletedRange.of(delete, table, context.withParameters(entry))));
    }
    T result = edit.apply(table);
    context.save(place, table, syntax.verb());
    for (DeletedRange.Found found : deleted) {
      context
          .transaction()
          .recordDeletion(
              place.revision(),
              table.entry(),
              found.range().toOverwriteOf(table),
              found.selection());
    }
    return result;
  }

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    bind(context);
    return List.of();
  }

  @Override
  public Plan plan(StatementContext context) {
    return bind(context).plan();
  }

  private Modification bind(StatementContext context) {
    return Modification.bind(
        syntax, load(context, context.names().locate(syntax.table())), context);
  }

  private VersionedTable load(StatementContext context, ResolvedName place) {
    if (syntax.removesRows()) {
      context.removesRowsFrom(place);
    }
    return place.loadTable();
  }
}
