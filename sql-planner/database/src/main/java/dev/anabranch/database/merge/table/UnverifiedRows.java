package dev.anabranch.database.merge.table;

import dev.anabranch.database.constraint.ConsumingSink;
import dev.anabranch.database.constraint.KeyCheck;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Checks constraints in a table that another engine wrote to. Other engines enforce none, so a
 * merge cannot assume that they hold.
 */
public final class UnverifiedRows {
  private UnverifiedRows() {}

  /** Checks the rows that the target gains, or all rows if it gains a constraint. */
  public static void checkArrivals(
      @Nullable VersionedTable ours, VersionedTable successor, QueryContext context) {
    List<Constraint> constraints = successor.definition().constraints();
    TableSnapshot known =
        ours != null && ours.definition().constraints().containsAll(constraints)
            ? TableSnapshot.of(ours)
            : new TableSnapshot(successor, ContentsPointer.EMPTY);
    RowSource arrived =
        known.deltaTo(TableSnapshot.of(successor), successor.schema().columns(), context).added();
    if (!MergeQueries.isEmpty(arrived)) {
      TableMerge.conflictOn(
          "22|23",
          "another engine's rows break a constraint",
          () -> check(arrived, successor, context));
    }
  }

  /**
   * The rows are read without length limits, so the assignment cast also checks {@code VARCHAR(n)}.
   */
  private static void check(RowSource rows, VersionedTable table, QueryContext context) {
    Supplier<Plan> assigned = () -> RowEdit.assignedTo(table, LocatedRows.of(rows).plan());
    TableConstraints constraints = new TableConstraints(table, context);
    RowSink sink = new ConsumingSink("constraints of " + table.name(), constraints::rowCheck);
    MergeQueries.hasRows(
        new Plan.Write(assigned.get(), sink, new Column("rows", DataType.BIGINT)), context);
    for (UniqueKey key : UniqueKey.allOf(table)) {
      new KeyCheck(key, table, context).verify(assigned.get());
    }
    TableRules.of(table, context)
        .computedKeys()
        .forEach(key -> key.verify(table, assigned.get(), context));
  }

  /**
   * A sample of the keys that their side changed, and that several rows have in one of the three
   * versions. Rows cannot be matched by such a key.
   */
  static Optional<String> repeatedKeys(
      TableVersions versions, RowDeltas deltas, List<Integer> key, QueryContext context) {
    if (deltas.ours().changes().isEmpty() || deltas.theirs().changes().isEmpty()) {
      return Optional.empty();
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
      Plan affected =
          Cells.join(
              Plan.JoinKind.SEMI, stored, columns, touched.plan(), touched.values(positions));
      Column count = new Column("count", DataType.BIGINT);
      Plan repeated =
          new Plan.Filter(
              new Plan.Aggregate(affected, columns, List.of(AggregateCall.of(count, "count"))),
              Exprs.test(">", count, new Expr.Literal(1L, DataType.BIGINT)));
      Optional<String> keys = MergeQueries.sample(Plan.Project.keep(repeated, columns), context);
      if (keys.isPresent()) {
        return keys;
      }
    }
    return Optional.empty();
  }
}
