package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.constraint.GeneratedColumns;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.BatchSource;
import java.util.List;

/** Plans the rows of an {@code INSERT}: whole rows of the table's types, defaults filled in. */
public final class InsertPlanner {
  private InsertPlanner() {}

  /** A row with no columns. */
  public static Plan oneRow() {
    BatchSource row = BatchSource.ofRows("values", List.of(), List.of(List.of()));
    return new Plan.Scan(row, List.of(), List.of());
  }

  static Plan rows(Dml.Insert insert, TargetTable target) {
    ParsedQuery source = insert.source();
    BoundQuery bound = source == null ? null : bind(insert, source, target);
    Plan given = bound == null ? oneRow() : bound.plan();
    List<Integer> positions =
        bound == null
            ? List.of()
            : target.positions(
                insert.byName()
                    ? bound.columns().stream().map(ResultColumn::label).toList()
                    : insert.columns(),
                given.columns().size());
    if (source != null && (insert.byName() || source.valueRows().isEmpty())) {
      positions.forEach(
          position ->
              AssignedColumns.refuse(
                  target.table(),
                  target.rules().columns().get(position).name(),
                  insert.overriding()));
    }
    Plan rows =
        target.project(
            given,
            target.overriding(insert.overriding(), target.complete(positions, given.columns())));
    GeneratedColumns generated = target.rules().generated();
    // A conflict may be in a generated column, so an upsert cannot wait for the writer to compute
    // it.
    return insert.onConflict() == null || generated.isEmpty()
        ? rows
        : target.project(rows, generated.compute(rows.columns()));
  }

  private static BoundQuery bind(Dml.Insert insert, ParsedQuery source, TargetTable target) {
    Binder binder = target.context().binder();
    if (insert.byName()) {
      if (!insert.columns().isEmpty()) {
        throw SqlState.SYNTAX_ERROR.error(
            "INSERT takes a list of columns or BY NAME, and not both.");
      }
      return binder.bindByName(source, name -> target.defaults().target(target.position(name)));
    }
    int width = source.valueRows().isEmpty() ? target.width() : source.valueRows().get(0).size();
    return binder.bind(
        source,
        target.positions(insert.columns(), width).stream().map(target.defaults()::target).toList(),
        insert.columns().isEmpty());
  }
}
