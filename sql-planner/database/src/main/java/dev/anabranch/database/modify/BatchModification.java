package dev.anabranch.database.modify;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.parse.ParsedExpression;
import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.StructValue;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a JDBC batch with the same result as running its entries one by one. If no entry can depend
 * on an earlier one, as is usual for {@code INSERT ... VALUES} and upserts, the batch is planned
 * and written as a whole.
 */
public final class BatchModification {
  private static final int ROWS_PER_BATCH = 2048;

  private final List<? extends List<? extends @Nullable Object>> entries;
  private final VersionedTable table;
  private final QueryContext context;
  private final long[] counts;
  private final List<ResultStream> generatedKeys = new ArrayList<>();

  private BatchModification(
      List<? extends List<? extends @Nullable Object>> entries,
      VersionedTable table,
      QueryContext context) {
    this.entries = entries;
    this.table = table;
    this.context = context;
    this.counts = new long[entries.size()];
  }

  public static BatchResult run(
      Dml statement,
      List<? extends List<? extends @Nullable Object>> entries,
      VersionedTable table,
      QueryContext context) {
    BatchModification batch = new BatchModification(entries, table, context);
    if (statement instanceof Dml.Insert insert && batch.runsTogether(insert)) {
      batch.insert(insert);
    } else {
      for (int entry = 0; entry < entries.size(); entry++) {
        context.evaluation().cancellation().check();
        Result result =
            Modification.bind(statement, table, context.withParameters(entries.get(entry))).run();
        batch.counts[entry] = result.updateCount();
        batch.keepKeys(result);
      }
    }
    return new BatchResult(batch.counts, batch.allKeys());
  }

  private boolean runsTogether(Dml.Insert insert) {
    ParsedQuery source = insert.source();
    List<List<ParsedExpression>> rows = source == null ? List.of() : source.valueRows();
    Dml.OnConflict upsert = insert.onConflict();
    return !insert.overwrite()
        && !rows.isEmpty()
        && rows.stream().flatMap(List::stream).noneMatch(ParsedExpression::hasSubquery)
        && (upsert == null || (rows.size() == 1 && canSharePlan(upsert)))
        && entries.stream().allMatch(BatchModification::allScalar);
  }

  /**
   * Whether one plan can serve all entries of an upsert. It cannot with identities, since its join
   * loses the order of generated keys, nor if {@code SET} changes a key that a later entry could
   * match.
   */
  private boolean canSharePlan(Dml.OnConflict upsert) {
    return table.definition().identities().isEmpty()
        && !varies(upsert.where())
        && upsert.assignments().stream().noneMatch(set -> varies(set.value()))
        && !UpsertPlanner.assignsKey(upsert, TargetTable.of(table, null, context));
  }

  private static boolean varies(@Nullable ParsedExpression value) {
    return value != null && (value.hasSubquery() || value.hasParameter());
  }

  private static boolean allScalar(List<? extends @Nullable Object> entry) {
    for (Object value : entry) {
      if (value instanceof List || value instanceof Map || value instanceof StructValue) {
        return false;
      }
    }
    return true;
  }

  private void insert(Dml.Insert insert) {
    TargetTable target = TargetTable.of(table, insert.alias(), context);
    List<List<ParsedExpression>> values = requireNonNull(insert.source()).valueRows();
    ParameterRows rows = new ParameterRows(values, target.positions(insert.columns()), target);
    List<Batch> batches = new ArrayList<>();
    int step = Math.max(1, ROWS_PER_BATCH / values.size());
    for (int start = 0; start < entries.size(); start += step) {
      context.evaluation().cancellation().check();
      batches.add(rows.of(entries.subList(start, Math.min(entries.size(), start + step))));
    }
    if (insert.onConflict() != null) {
      new BatchUpsert(insert.onConflict(), target, counts).run(batches);
      return;
    }
    Plan plan = TableRows.scan(table, new BatchSource("batch", table.columns(), batches));
    RowChanges changes = RowChanges.inserting(plan, new RowChanges.ChangeOnce());
    keepKeys(new RowModification(target, changes, true).run());
    Arrays.fill(counts, values.size());
  }

  private void keepKeys(Result result) {
    if (result.generatedKeys() != null) {
      generatedKeys.add(result.generatedKeys());
    }
  }

  private @Nullable ResultStream allKeys() {
    List<Batch> batches = new ArrayList<>();
    for (ResultStream keys : generatedKeys) {
      for (Batch batch = keys.batches().next(); batch != null; batch = keys.batches().next()) {
        batches.add(batch);
      }
    }
    return generatedKeys.isEmpty()
        ? null
        : new ResultStream(generatedKeys.get(0).columns(), BatchStream.of(batches));
  }
}
