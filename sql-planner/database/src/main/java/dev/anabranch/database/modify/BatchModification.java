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
 * Runs a JDBC batch as if entry by entry. Where no entry can see those before it, which is usual
 * for {@code INSERT ... VALUES} and upserts, they are one write and nothing is planned for each.
 */
public final class BatchModification {
  private static final int ROWS_AT_ONCE = 2048;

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
        && (upsert == null || (rows.size() == 1 && isTheSameForAll(upsert)))
        && entries.stream().allMatch(BatchModification::allScalar);
  }

  /** A join loses the order that generated keys need, and a moved key meets later entries. */
  private boolean isTheSameForAll(Dml.OnConflict upsert) {
    return table.definition().identities().isEmpty()
        && !varies(upsert.where())
        && upsert.assignments().stream().noneMatch(set -> varies(set.value()))
        && !UpsertPlanner.movesKey(upsert, TargetTable.of(table, null, context));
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
    int step = Math.max(1, ROWS_AT_ONCE / values.size());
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
