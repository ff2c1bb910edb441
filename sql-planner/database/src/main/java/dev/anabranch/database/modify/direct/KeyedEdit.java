package dev.anabranch.database.modify.direct;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.database.modify.TableEdit;
import dev.anabranch.database.modify.TargetTable;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.scan.CastUnwrapping;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs some executions of a {@link KeyedChange} as one edit, with the outcome of running them one
 * by one. It reads all the rows that their keys reach in one scan, applies each execution in turn
 * to those rows in memory, and writes what is left.
 */
final class KeyedEdit implements AutoCloseable {
  private static final long STOP = -1;

  /** An execution, and its value for each key. */
  private record Step(
      KeyedChange change,
      List<? extends @Nullable Object> parameters,
      List<@Nullable Object> values) {}

  private final KeyedChange first;
  private final List<LookupKey> keys;
  private final TargetTable target;
  private final List<DataType> types;
  private final EvaluationContext context;
  private final KeyedRows rows;
  private final ClaimedKeys claimed;
  private final List<Step> steps = new ArrayList<>();

  /** In an upsert, the row of each step. */
  private final Vector[] proposed;

  KeyedEdit(KeyedChange first, TargetTable target) {
    this.first = first;
    this.keys = first.match().keys();
    this.target = target;
    this.types = target.rules().types();
    this.context = target.context().evaluation();
    this.rows = new KeyedRows(types, keys, target.context());
    this.claimed = new ClaimedKeys(target.rules().keys());
    this.proposed =
        Batches.newVectors(first.match() instanceof KeyedChange.Conflict ? types : List.of());
  }

  /**
   * Adds an execution. Returns false if it cannot join, and then no later one may. If its
   * parameters are wrong, it is for the statement's full plan to say so.
   */
  boolean add(DirectPlan.Entry entry) {
    if (!(entry.plan() instanceof KeyedChange change)
        || (change != first && !change.match().keys().equals(keys))
        || (!steps.isEmpty() && !rows.hasRoom(Batches.retainedBytes(proposed)))) {
      return false;
    }
    List<@Nullable Object> values;
    try {
      for (AssignedParameter parameter : change.parameters()) {
        parameter.checkType(entry.parameters(), context);
      }
      values = keyValues(change, new RowExpression.Input(List.of(entry.parameters()), context));
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return false;
    }
    if (values == null) {
      return false;
    }
    for (int key = 0; key < values.size(); key++) {
      Object value = values.get(key);
      if (value != null) {
        rows.want(key, value);
      }
    }
    steps.add(new Step(change, entry.parameters(), values));
    return true;
  }

  /** Null if a value is beyond its column's range, where comparisons have rules of their own. */
  private @Nullable List<@Nullable Object> keyValues(
      KeyedChange change, RowExpression.Input input) {
    List<@Nullable Object> values = new ArrayList<>(keys.size());
    if (change.match() instanceof KeyedChange.Conflict conflict) {
      conflict.proposed().appendTo(proposed, input);
      for (LookupKey key : keys) {
        values.add(key.valueIn(proposed, steps.size()));
      }
      return values;
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (RowExpression compared : ((KeyedChange.Equal) change.match()).values()) {
      DataType type = types.get(keys.get(0).positions().get(parts.size()));
      Object part = Values.get(compared.evaluate(input), 0);
      if (part != null && !compared.type().equals(type)) {
        CastUnwrapping.Floor floor = CastUnwrapping.floor(part, type);
        if (floor == null) {
          return null;
        }
        part = floor.exact() ? floor.value() : null;
      }
      parts.add(part);
    }
    values.add(LookupKey.valueOf(parts));
    return values;
  }

  /** Runs as many of the executions as it can, which may be none, and reports each. */
  void run(BatchOutcome outcome) {
    if (steps.isEmpty() || !rows.load(TableRows.source(target.table(), target.context()))) {
      return;
    }
    boolean sorted = proposed.length == 0 || target.rules().identities().isEmpty();
    try (TableEdit edit = new TableEdit(target, sorted)) {
      long total = 0;
      for (int step = 0; step < steps.size(); step++) {
        context.cancellation().check();
        if (step > 0 && !rows.hasRoom(Batches.retainedBytes(proposed))) {
          break;
        }
        long count = applyOrFail(step, edit, total);
        if (count == STOP) {
          break;
        }
        outcome.add(count);
        total += count;
      }
      outcome.addKeys(commit(edit, total));
    }
  }

  private long applyOrFail(int step, TableEdit edit, long total) {
    try {
      return apply(step, edit);
    } catch (AnabranchException e) {
      if (e.state() != SqlState.CANCELLED && !claimed.toCheck().isEmpty()) {
        // An earlier execution may have made a duplicate, and would have failed first.
        commit(edit, total);
      }
      throw e;
    }
  }

  private Result commit(TableEdit edit, long total) {
    rows.writeTo(edit);
    return edit.commit(claimed.toCheck(), first.onRepeat(), total);
  }

  /** Returns how many rows it changed, or {@link #STOP} if it must wait for the next edit. */
  private long apply(int number, TableEdit edit) {
    Step step = steps.get(number);
    int[] found = rows.find(0, step.values().get(0));
    for (int key = 1; key < keys.size() && found.length == 0; key++) {
      found = rows.find(key, step.values().get(key));
    }
    if (found.length == 0) {
      return proposed.length == 0 ? 0 : insert(number, edit);
    } else if (step.change().action() instanceof KeyedChange.Keep) {
      return 0;
    }
    RowExpression.Input input = inputOf(number, found);
    RowExpression filter = step.change().filter();
    if (filter != null) {
      int[] passed = where(filter.evaluate(input), found);
      if (passed.length == 0) {
        return 0;
      }
      input = passed.length == found.length ? input : inputOf(number, passed);
      found = passed;
    }
    Vector[] before = input.columns();
    Vector[] after =
        step.change().action() instanceof KeyedChange.Update update ? updated(update, input) : null;
    if (claimed.isReleasedBy(before, after, found.length)) {
      return STOP;
    }
    if (after == null) {
      target.returnRows(new Batch(before, found.length));
    } else {
      Batch complete = edit.admit(new Batch(after, found.length), first.generated());
      claimed.claimChanged(before, complete);
      rows.add(complete);
    }
    rows.remove(found);
    return found.length;
  }

  private long insert(int number, TableEdit edit) {
    Batch row = edit.admit(new Batch(proposedRow(number, 1), 1), first.generated());
    List<List<Integer>> free = new ArrayList<>(keys.size());
    for (int key = 0; key < keys.size(); key++) {
      if (steps.get(number).values().get(key) != null) {
        free.add(keys.get(key).positions());
      }
    }
    claimed.claimNew(row, free);
    rows.add(row);
    return 1;
  }

  private Vector[] proposedRow(int number, int times) {
    int[] same = new int[times];
    Arrays.fill(same, number);
    Vector[] row = Batches.newVectors(types);
    Batches.append(proposed, same, times, row);
    return row;
  }

  private RowExpression.Input inputOf(int number, int[] found) {
    Vector[] columns = rows.copyOf(found);
    if (proposed.length > 0) {
      columns = Arrays.copyOf(columns, 2 * proposed.length);
      System.arraycopy(
          proposedRow(number, found.length), 0, columns, proposed.length, proposed.length);
    }
    return new RowExpression.Input(
        columns, Collections.nCopies(found.length, steps.get(number).parameters()), context);
  }

  private static int[] where(Vector truth, int[] found) {
    int[] passed = new int[found.length];
    int count = 0;
    for (int row = 0; row < found.length; row++) {
      passed[count] = found[row];
      count += truth.longs()[row] != 0 && !truth.isNull(row) ? 1 : 0;
    }
    return Arrays.copyOf(passed, count);
  }

  private Vector[] updated(KeyedChange.Update update, RowExpression.Input input) {
    Vector[] row = Arrays.copyOf(input.columns(), types.size());
    for (Map.Entry<Integer, RowExpression> value : update.values().entrySet()) {
      row[value.getKey()] = value.getValue().evaluate(input);
    }
    return row;
  }

  @Override
  public void close() {
    rows.close();
  }
}
