package dev.anabranch.database.modify.direct;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.modify.RowChanges;
import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.database.modify.TableEdit;
import dev.anabranch.database.modify.TargetTable;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a JDBC batch with the same result as running its entries one by one. Consecutive entries
 * that have a {@link DirectPlan} become one edit of the table. A lone statement is a batch of one.
 */
public final class BatchModification {
  private static final int ROWS_PER_BATCH = 2048;
  private static final int MOST_ENTRIES_PER_EDIT = 1 << 17;

  /** The statement's plans, for the table as it is at each call. */
  public interface Plans {
    /** Null if the statement has no direct plan for these parameters. */
    DirectPlan.@Nullable Entry direct(List<? extends @Nullable Object> parameters);

    /** Runs the statement's full plan. */
    Result run(List<? extends @Nullable Object> parameters);
  }

  private final List<? extends List<? extends @Nullable Object>> entries;
  private final Plans plans;
  private final TargetTable target;
  private final EvaluationContext context;
  private final BatchOutcome outcome;

  private BatchModification(
      List<? extends List<? extends @Nullable Object>> entries, Plans plans, TargetTable target) {
    this.entries = entries;
    this.plans = plans;
    this.target = target;
    this.context = target.context().evaluation();
    this.outcome = new BatchOutcome(entries.size());
  }

  /** {@code returned} is as in {@link Modification#bind}. */
  public static BatchResult run(
      List<? extends List<? extends @Nullable Object>> entries,
      Plans plans,
      VersionedTable table,
      QueryContext context,
      @Nullable Consumer<Batch> returned) {
    return new BatchModification(entries, plans, TargetTable.of(table, null, context, returned))
        .run();
  }

  private BatchResult run() {
    int reach = MOST_ENTRIES_PER_EDIT;
    while (outcome.done() < entries.size()) {
      int start = outcome.done();
      DirectPlan.Entry first = direct(start);
      if (first != null && first.plan() instanceof KeyedChange change) {
        changeByKey(change, first, Math.min(entries.size(), start + reach));
        // Rows that are read for entries which then wait for the next edit are read in vain.
        int done = outcome.done() - start;
        boolean triesFewer = done == 0 && reach > 1 && entries.size() - start > 1;
        reach =
            triesFewer
                ? Math.max(1, Math.min(reach, entries.size() - start) / 4)
                : Math.min(MOST_ENTRIES_PER_EDIT, Math.max(1, 2 * done));
        if (triesFewer) {
          continue;
        }
      } else if (first != null) {
        insert(first);
      }
      if (outcome.done() == start) {
        Result result = plans.run(entries.get(start));
        outcome.add(result.updateCount());
        outcome.addKeys(result);
      }
    }
    return outcome.result();
  }

  private DirectPlan.@Nullable Entry direct(int entry) {
    context.cancellation().check();
    return plans.direct(entries.get(entry));
  }

  private void changeByKey(KeyedChange change, DirectPlan.Entry first, int end) {
    try (KeyedEdit edit = new KeyedEdit(change, target)) {
      int next = outcome.done();
      DirectPlan.Entry entry = first;
      while (entry != null && edit.add(entry)) {
        entry = ++next < end ? direct(next) : null;
      }
      edit.run(outcome);
    }
  }

  /** Inserts the rows of all entries up to the first that has no direct plan. */
  private void insert(DirectPlan.Entry first) {
    int listed = ((ValuesInsert) first.plan()).rows().size();
    List<Batch> batches = new ArrayList<>();
    List<List<? extends @Nullable Object>> alike = new ArrayList<>();
    Vector[] columns = Batches.newVectors(target.rules().types());
    int next = outcome.done();
    for (DirectPlan.Entry entry = first; entry != null; ) {
      ValuesInsert plan = (ValuesInsert) entry.plan();
      alike.add(entry.parameters());
      entry = ++next < entries.size() ? direct(next) : null;
      boolean ends = entry == null || columns[0].size() + alike.size() * listed >= ROWS_PER_BATCH;
      if (ends || requireNonNull(entry).plan() != plan) {
        try {
          plan.appendTo(columns, new RowExpression.Input(alike, context));
        } catch (AnabranchException e) {
          TableRange.rethrowUnlessExpressionError(e);
          if (entries.size() > 1) {
            throw e;
          }
          // Of several wrong values, the full plan knows which to report.
          return;
        }
        alike.clear();
      }
      if (ends) {
        batches.add(new Batch(columns, columns[0].size()));
        columns = entry == null ? columns : Batches.newVectors(target.rules().types());
      }
    }
    write(batches, first.plan().generated(), next - outcome.done(), listed);
  }

  private void write(List<Batch> batches, Set<Integer> generated, int executions, int listed) {
    TableRules rules = target.rules();
    try (TableEdit edit = new TableEdit(target, rules.identities().isEmpty())) {
      for (int i = 0; i < batches.size(); i++) {
        context.cancellation().check();
        batches.set(i, edit.admit(batches.get(i), generated));
      }
      edit.write(batches);
      outcome.addKeys(
          edit.commit(rules.keys(), new RowChanges.ChangeOnce(), (long) executions * listed));
    }
    for (int i = 0; i < executions; i++) {
      outcome.add(listed);
    }
  }
}
