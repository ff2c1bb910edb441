package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.iceberg.IcebergTypes;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.types.Types.NestedField;

/** The kind of each conflict in a table's rows, and the row as the base and both sides have it. */
public final class ConflictRows {
  private ConflictRows() {}

  public static RowSource none(VersionedTable table, QueryContext context) {
    return collect(table.schema().columns(), BatchStream.of(List.of()), context);
  }

  public static RowSource of(
      TableVersions versions, Supplier<RowHistory> history, QueryContext context) {
    TableShape shape = versions.mergedShape();
    RowDeltas deltas = new RowDeltas(versions, shape.columns(), context);
    Optional<Plan> plan =
        shape.key().isEmpty()
            ? keyless(
                new KeylessRows(versions, deltas, history.get(), context), deltas.columns().size())
            : Optional.of(KeyedRows.plan(deltas, shape.key(), false).conflicts());
    return collect(
        deltas.columns(),
        plan.map(context::run).orElseGet(() -> BatchStream.of(List.of())),
        context);
  }

  private static Optional<Plan> keyless(KeylessRows rows, int width) {
    KeylessRows.Comparison comparison = rows.compare().orElse(null);
    if (comparison == null) {
      return Optional.empty();
    }
    Overlaps.Ruling ruling = comparison.ruling();
    if (ruling.reason() != null) {
      return Optional.of(differing(ruling.changes().where(ruling.disputed()), width));
    }
    return rows.merges(ruling.rest(), comparison.found())
        ? Optional.empty()
        : Optional.of(removedByBoth(rows.rowsRemovedByBoth(ruling.rest()), comparison.found()));
  }

  /**
   * Each row stands under the side that gained copies of it, and under the base if one lost any.
   */
  private static Plan differing(BagChanges changes, int width) {
    Expr kind =
        Functions.call("concat", verb(changes::theirs), Literals.text("/"), verb(changes::ours));
    List<Expr> values = new ArrayList<>(List.of(kind));
    Expr removed = Exprs.or(List.of(changes.ours("<"), changes.theirs("<")));
    for (Expr shown : List.of(removed, changes.theirs(">"), changes.ours(">"))) {
      for (Expr value : changes.values(width)) {
        values.add(new Expr.Case(List.of(shown, value, Exprs.nullOf(value.type())), value.type()));
      }
    }
    return Cells.select(changes.plan(), values);
  }

  private static Expr verb(Function<String, Expr> count) {
    return new Expr.Case(
        List.of(
            count.apply(">"),
            Literals.text("insert"),
            count.apply("<"),
            Literals.text("delete"),
            Literals.text("none")),
        DataType.VARCHAR);
  }

  /** With no key, nothing says what a row became: only whether its side added any rows. */
  private static Plan removedByBoth(Plan removed, KeylessRows.Findings found) {
    String kind =
        (found.theirsAdded() ? "update/" : "delete/") + (found.oursAdded() ? "update" : "delete");
    List<Expr> values = new ArrayList<>(List.of(Literals.text(kind)));
    values.addAll(removed.columns());
    for (int side = 0; side < 2; side++) {
      removed.columns().forEach(column -> values.add(Exprs.nullOf(column.type())));
    }
    return Cells.select(removed, values);
  }

  /** The rows are held in memory, because a virtual base's files do not outlast this call. */
  private static RowSource collect(
      List<NestedField> columns, BatchStream rows, QueryContext context) {
    List<Field> fields = new ArrayList<>(List.of(new Field("kind", DataType.VARCHAR)));
    for (String side : List.of("base_", "source_", "target_")) {
      columns.forEach(c -> fields.add(new Field(side + c.name(), IcebergTypes.toSql(c.type()))));
    }
    MemoryBudget.Reservation memory = context.memory().reservation("the rows in conflict");
    List<Batch> batches = new ArrayList<>();
    try (rows) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        Batch copy = batch.copy();
        memory.resize(memory.bytes() + copy.retainedBytes());
        batches.add(copy);
      }
    }
    return new BatchSource("merge_conflicts", fields, batches);
  }
}
