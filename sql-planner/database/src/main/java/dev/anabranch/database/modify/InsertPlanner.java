package dev.anabranch.database.modify;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.parse.ParsedQuery;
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
    if (source == null) {
      return target.project(oneRow(), target.complete(List.of(), List.of()));
    }
    List<Integer> positions = target.positions(insert.columns());
    Plan given =
        target
            .context()
            .binder()
            .bind(source, positions.stream().map(target.defaults()::target).toList())
            .plan();
    return target.project(given, target.complete(positions, given.columns()));
  }
}
