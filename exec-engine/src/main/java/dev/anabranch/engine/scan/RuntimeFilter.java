package dev.anabranch.engine.scan;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A runtime filter (sideways information passing). It carries the values of one key of a join's
 * build side to the scans of its probe side, which open later and drop rows that cannot match.
 */
public final class RuntimeFilter {
  /** A filter, and the column that it applies to at some place below the join. */
  public record On(Column column, RuntimeFilter filter) {}

  private final List<DoubleSupplier> scanRows = new ArrayList<>();
  private @Nullable KeySet keys;

  void subscribe(DoubleSupplier estimatedRows) {
    scanRows.add(estimatedRows);
  }

  /** Takes the build side's values, unless no scan has enough rows to gain from them. */
  public void publish(Vector flat, int count) {
    double largest = 0;
    for (DoubleSupplier rows : scanRows) {
      largest = Math.max(largest, rows.getAsDouble());
    }
    keys = count < largest ? KeySet.of(flat, count, largest) : null;
  }

  public void clear() {
    keys = null;
  }

  @Nullable KeySet keys() {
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
            if (keys == null) {
              return batch;
            }
            int[] rows = new int[batch.size()];
            int count =
                keys.select(batch.column(position), batch.size(), rows, new int[rows.length]);
            return count == batch.size()
                ? batch
                : Batches.gather(batch.columns(), rows, count, outputs);
          };
        });
  }
}
