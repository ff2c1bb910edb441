package dev.anabranch.planner.merge.table;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.planner.constraint.KeyCheck;
import dev.anabranch.planner.constraint.TableConstraints;
import dev.anabranch.planner.constraint.TableRows;
import dev.anabranch.planner.constraint.UniqueKey;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Other engines enforce no constraint, so a merge trusts none in a table that they wrote to. */
public final class UnverifiedRows {
  private UnverifiedRows() {}

  /** Checks the rows that the target gains, or all if the constraints are new to it. */
  public static void checkArrivals(
      @Nullable VersionedTable ours, VersionedTable successor, StatementContext context) {
    TableMerge.conflictOn(
        "22|23",
        "another engine's rows break a constraint",
        () -> {
          TableConstraints constraints = new TableConstraints(successor, context);
          if (ours == null
              || !ours.definition()
                  .constraints()
                  .containsAll(successor.definition().constraints())) {
            constraints.checkTable();
            return;
          }
          RowSource arrived =
              TableDelta.between(
                      TableRows.source(ours, context), TableRows.source(successor, context))
                  .added();
          if (!Queries.isEmpty(arrived)) {
            constraints.checkRows(TableRows.scan(successor, arrived));
            for (UniqueKey key : UniqueKey.allOf(successor)) {
              new KeyCheck(key, successor, context).verify(TableRows.scan(successor, arrived));
            }
          }
        });
  }

  /** A merge by key pairs rows up, which it cannot do for a key that some version holds twice. */
  static void checkKeysIdentifyRows(
      TableVersions versions, RowDeltas deltas, List<Integer> key, StatementContext context) {
    if (deltas.ours().changes().isEmpty() || deltas.theirs().changes().isEmpty()) {
      return;
    }
    List<Integer> positions = TableVersions.positions(key, deltas.columns());
    List<NestedField> fields = positions.stream().map(deltas.columns()::get).toList();
    for (VersionedTable version : List.of(versions.base(), versions.ours(), versions.theirs())) {
      LocatedRows touched =
          LocatedRows.of(List.of(deltas.theirs().removed(), deltas.theirs().added()));
      RowSource source = TableSnapshot.of(version).read(fields, context);
      List<Column> columns =
          source.fields().stream()
              .limit(key.size())
              .map(f -> new Column(f.name(), f.type()))
              .toList();
      Plan stored = new Plan.Scan(source, IntStream.range(0, key.size()).boxed().toList(), columns);
      Plan concerned =
          Cells.join(
              Plan.JoinKind.SEMI, stored, columns, touched.plan(), touched.values(positions));
      Column count = new Column("count", DataType.BIGINT);
      Plan repeated =
          new Plan.Filter(
              new Plan.Aggregate(concerned, columns, List.of(AggregateCall.of(count, "count"))),
              Exprs.test(">", count, new Expr.Literal(1L, DataType.BIGINT)));
      Optional<String> keys = Queries.sample(Plan.Project.keep(repeated, columns), context);
      if (keys.isPresent()) {
        throw new Conflict("another engine wrote a key more than once: " + keys.get());
      }
    }
  }
}
