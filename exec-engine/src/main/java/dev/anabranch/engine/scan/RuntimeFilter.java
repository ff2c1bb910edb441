package dev.anabranch.engine.scan;

import dev.anabranch.engine.hash.KeyIndex;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A runtime filter (sideways information passing). It carries the values of one key of a join's
 * build side to the scans of its probe side, which open later and drop rows that cannot match. Or
 * it carries a top-N's cutoff, which tightens while they run.
 */
public final class RuntimeFilter {
  /** A filter, and the column that it applies to at some place below the join. */
  public record On(Column column, RuntimeFilter filter) {}

  private final List<DoubleSupplier> scanRows = new ArrayList<>();
  private final boolean tightens;
  private volatile @Nullable KeyTest keys;

  public RuntimeFilter(boolean tightens) {
    this.tightens = tightens;
  }

  boolean tightens() {
    return tightens;
  }

  /** Takes a vector of one row, which must never change, unless an earlier one sorts first. */
  public synchronized void tighten(Vector cutoff, SortField field) {
    if (!(keys instanceof Cutoff known) || field.compare(cutoff, 0, known.value(), 0) < 0) {
      keys = new Cutoff(cutoff, field);
    }
  }

  void subscribe(DoubleSupplier estimatedRows) {
    scanRows.add(estimatedRows);
  }

  /** Takes the build side's values, unless no scan has enough rows to gain from them. */
  public void publish(Vector flat, int count, KeyIndex.Parallel parallel) {
    double largest = 0;
    for (DoubleSupplier rows : scanRows) {
      largest = Math.max(largest, rows.getAsDouble());
    }
    keys = count < largest ? KeySet.of(flat, count, largest, parallel) : null;
  }

  public void clear() {
    keys = null;
  }

  @Nullable KeyTest keys() {
    return keys;
  }

  /**
   * Applies the filter as a transform. An aggregation above a filtered scan needs this: a group
   * that lost only some of its rows has a wrong result, on which a later expression might fail.
   */
  public Transform guard(int position, List<DataType> types) {
    return Transform.mapping(
        () -> {
          Vector[] outputs = Batches.newVectors(types);
          return batch -> {
            KeyTest test = keys;
            if (test == null) {
              return batch;
            }
            int[] rows = new int[batch.size()];
            int count =
                test.select(batch.column(position), batch.size(), rows, new int[rows.length]);
            return count == batch.size()
                ? batch
                : Batches.gather(batch.columns(), rows, count, outputs);
          };
        });
  }
}
