package dev.anabranch.database.modify;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.BatchSource;
import java.util.List;

/** Plans the rows of an {@code INSERT}: whole rows of the table's types, defaults filled in. */
final class InsertPlanner {
  private InsertPlanner() {}

  static Plan rows(Dml.Insert insert, TargetTable target) {
    ParsedQuery source = insert.source();
    if (source == null) {
      BatchSource oneRow = BatchSource.ofRows("values", List.of(), List.of(List.of()));
      return target.project(
          new Plan.Scan(oneRow, List.of(), List.of()), target.complete(List.of(), List.of()));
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
