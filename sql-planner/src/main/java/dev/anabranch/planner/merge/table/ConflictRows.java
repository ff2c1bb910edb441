package dev.anabranch.planner.merge.table;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.planner.context.StatementContext;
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
import org.apache.iceberg.types.Types.NestedField;

/** The kind of each conflict in a table's rows, and the row as the base and both sides have it. */
public final class ConflictRows {
  private ConflictRows() {}

  public static RowSource none(VersionedTable table, StatementContext context) {
    return collect(table.schema().columns(), BatchStream.of(List.of()), context);
  }

  public static RowSource of(TableVersions versions, StatementContext context) {
    TableShape shape = versions.mergedShape();
    RowDeltas deltas = new RowDeltas(versions, shape.columns(), context);
    Plan plan =
        shape.key().isEmpty()
            ? keyless(new KeylessRows(deltas, context))
            : KeyedRows.plan(deltas, shape.key(), false).conflicts();
    return collect(deltas.columns(), context.run(plan), context);
  }

  /** With no key, nothing says what a row became: only whether its side added any rows. */
  private static Plan keyless(KeylessRows rows) {
    KeylessRows.Findings found = rows.examine();
    Plan removed =
        new Plan.Filter(rows.rowsRemovedByBoth(), rows.merges(found) ? Exprs.FALSE : Exprs.TRUE);
    String kind =
        (found.theirsAdded() ? "update/" : "delete/") + (found.oursAdded() ? "update" : "delete");
    List<Expr> values = new ArrayList<>(List.of(new Expr.Literal(kind, DataType.VARCHAR)));
    values.addAll(removed.columns());
    for (int side = 0; side < 2; side++) {
      removed.columns().forEach(column -> values.add(Exprs.nullOf(column.type())));
    }
    return Cells.select(removed, values);
  }

  /** The rows are held in memory, because a virtual base's files do not outlast this call. */
  private static RowSource collect(
      List<NestedField> columns, BatchStream rows, StatementContext context) {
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
