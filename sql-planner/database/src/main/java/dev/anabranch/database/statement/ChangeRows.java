package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.BatchModification;
import dev.anabranch.database.modify.DeletedRange;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.Place;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code MERGE INTO}. */
public record ChangeRows(Dml syntax) implements Explainable {
  @Override
  public Result run(Run run) {
    return change(
        run,
        List.of(run.evaluation().parameters()),
        table -> Modification.bind(syntax, table, run).run());
  }

  @Override
  public BatchResult runBatch(Run run, List<List<@Nullable Object>> rows) {
    return change(run, rows, table -> BatchModification.run(syntax, rows, table, run));
  }

  /** {@code entries} are the parameters of each time that {@code edit} runs the statement. */
  <T> T change(
      Run run,
      List<? extends List<? extends @Nullable Object>> entries,
      Function<VersionedTable, T> edit) {
    Place place = run.writable(syntax.table());
    VersionedTable table = load(run, place);
    if (!(syntax instanceof Dml.Insert insert) || insert.onConflict() != null) {
      run.transaction().noteRead(place.revision(), table.entry().key());
    }
    List<DeletedRange.Found> deleted = new ArrayList<>();
    if (syntax instanceof Dml.Delete delete
        && table.mergesAsBag()
        && run.transaction().hasSeveralStatements()) {
      // A later statement may fill the range again, which would make the two an overwrite.
      entries.forEach(
          entry -> deleted.add(DeletedRange.of(delete, table, run.withParameters(entry))));
    }
    T result = edit.apply(table);
    run.save(place, table, syntax.verb());
    for (DeletedRange.Found found : deleted) {
      run.transaction()
          .noteDeletion(
              place.revision(),
              table.entry(),
              found.range().toOverwriteOf(table),
              found.selection());
    }
    return result;
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    bind(run);
    return List.of();
  }

  @Override
  public Plan plan(Run run) {
    return bind(run).plan();
  }

  private Modification bind(Run run) {
    return Modification.bind(syntax, load(run, run.scope().locate(syntax.table())), run);
  }

  private VersionedTable load(Run run, Place place) {
    if (syntax.removesRows()) {
      run.removesRowsFrom(place);
    }
    return run.load(place);
  }
}
