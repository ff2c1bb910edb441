package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.TableWrite;
import dev.anabranch.storage.write.WriteResources;
import java.util.List;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;

/** Writes a plan's rows to a table's files, in the table's sort order. */
public final class WritePlans {
  private WritePlans() {}

  /** Starts a change to the table as it is now. Its rows must go through {@link #write}. */
  public static TableWrite open(VersionedTable table, QueryContext context) {
    return open(table, Rewrites.orderOf(table), context);
  }

  static TableWrite open(VersionedTable table, SortOrder order, QueryContext context) {
    return new TableWrite(table, order, resources(context));
  }

  public static WriteResources resources(QueryContext context) {
    return new WriteResources(
        context.scanCache(), context.memory(), context.settings(), context.parallelism());
  }

  /**
   * Writes rows that have the table's columns, without checking constraints. All rows of one
   * partition must come in one call.
   */
  public static void write(Plan rows, VersionedTable table, RowSink sink, QueryContext context) {
    run(sorted(rows, table), sink, false, context);
  }

  /** Sorts a plan whose first columns are the table's. */
  static Plan sorted(Plan rows, VersionedTable table) {
    List<Plan.SortKey> keys =
        Rewrites.orderOf(table).fields().stream()
            .map(
                field ->
                    new Plan.SortKey(
                        rows.columns().get(position(table, field)),
                        field.direction() == SortDirection.DESC,
                        field.nullOrder() == NullOrder.NULLS_FIRST))
            .toList();
    return keys.isEmpty() ? rows : new Plan.Sort(rows, keys);
  }

  private static int position(VersionedTable table, SortField field) {
    return TableRows.positions(table, List.of(field.sourceId())).get(0);
  }

  static Plan into(Plan rows, RowSink sink) {
    return new Plan.Write(rows, sink, new Column("rows", DataType.BIGINT));
  }

  /** Feeds the sink from all threads, or from this one where the rows' order matters. */
  static void run(Plan rows, RowSink sink, boolean inOrder, QueryContext context) {
    start(context.optimize(rows), sink, inOrder || isSorted(rows), context);
  }

  /** As {@link #run}, for a plan that is optimized. */
  static void start(Plan rows, RowSink sink, boolean inOrder, QueryContext context) {
    if (!inOrder) {
      try (BatchStream count = context.start(into(rows, sink))) {
        count.next();
      }
      return;
    }
    try (BatchStream batches = context.start(rows);
        RowSink.Writer writer = sink.newWriter()) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        writer.write(batch);
      }
      writer.finish();
    }
  }

  static boolean isSorted(Plan plan) {
    if (plan instanceof Plan.Project || plan instanceof Plan.Filter || plan instanceof Plan.Limit) {
      return isSorted(plan.inputs().get(0));
    }
    return plan instanceof Plan.Sort;
  }
}
