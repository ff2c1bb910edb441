package dev.anabranch.planner.modify;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.constraint.TableRows;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.parse.Dml;
import dev.anabranch.planner.result.BatchResult;
import dev.anabranch.planner.result.Result;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A JDBC batch of {@code INSERT ... VALUES} as one write, with nothing planned for each entry. */
public final class BatchInsert {
  private static final int ROWS_AT_ONCE = 2048;

  private BatchInsert() {}

  /** False where an entry could see the ones before it, so that they must run one by one. */
  public static boolean applies(
      Dml.Insert insert, List<? extends List<? extends @Nullable Object>> entries) {
    SqlNode source = insert.source();
    if (source == null || insert.overwrite() || insert.onConflict() != null) {
      return false;
    }
    List<List<SqlNode>> rows = InsertPlanner.valuesOf(source);
    return !rows.isEmpty()
        && rows.stream().flatMap(List::stream).noneMatch(BatchInsert::hasQuery)
        && entries.stream().allMatch(BatchInsert::allScalar);
  }

  private static boolean allScalar(List<? extends @Nullable Object> entry) {
    for (Object value : entry) {
      if (value instanceof List || value instanceof Map) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasQuery(@Nullable SqlNode node) {
    if (node instanceof SqlCall call) {
      return call.isA(SqlKind.QUERY)
          || call.getOperandList().stream().anyMatch(BatchInsert::hasQuery);
    }
    return node instanceof SqlNodeList list && list.stream().anyMatch(BatchInsert::hasQuery);
  }

  /** Inserts the rows of every entry, or none. */
  public static BatchResult run(
      Dml.Insert insert,
      List<? extends List<? extends @Nullable Object>> entries,
      VersionedTable table,
      StatementContext context) {
    TargetTable target = TargetTable.of(table, insert.alias(), context);
    List<List<SqlNode>> values = InsertPlanner.valuesOf(requireNonNull(insert.source()));
    ParameterRows rows = new ParameterRows(values, target.positions(insert.columns()), target);
    List<Batch> batches = new ArrayList<>();
    int step = Math.max(1, ROWS_AT_ONCE / values.size());
    for (int start = 0; start < entries.size(); start += step) {
      context.evaluation().cancellation().check();
      batches.add(rows.of(entries.subList(start, Math.min(entries.size(), start + step))));
    }
    Plan plan = TableRows.scan(table, new BatchSource("batch", table.columns(), batches));
    RowChanges changes = RowChanges.inserting(plan, new RowChanges.ChangeOnce());
    Result result = new RowModification(target, changes, true).run();
    long[] counts = new long[entries.size()];
    Arrays.fill(counts, values.size());
    return new BatchResult(counts, result.generatedKeys());
  }
}
