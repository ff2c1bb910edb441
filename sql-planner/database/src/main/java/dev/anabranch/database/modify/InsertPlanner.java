package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.ParsedQuery;
import dev.anabranch.database.constraint.GeneratedColumns;
import dev.anabranch.engine.plan.Plan;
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
    List<Integer> positions = source == null ? List.of() : target.positions(insert.columns());
    Plan given =
        source == null
            ? oneRow()
            : target
                .context()
                .binder()
                .bind(source, positions.stream().map(target.defaults()::target).toList())
                .plan();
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
}
