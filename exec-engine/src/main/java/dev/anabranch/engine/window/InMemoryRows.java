package dev.anabranch.engine.window;

import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorted rows in memory. */
final class InMemoryRows implements SortedRows {
  private final WindowOperator window;
  private final Vector[] vectors;
  private final int size;
  private final Marks partitions;
  private @Nullable Marks peers;

  InMemoryRows(WindowOperator window, Vector[] vectors, int size) {
    this.window = window;
    this.vectors = vectors;
    this.size = size;
    this.partitions = starts(window.partitionFields());
  }

  private Marks starts(List<SortField> keys) {
    boolean[] differs = new boolean[size];
    for (SortField key : keys) {
      window.context().check();
      markChanges(vectors[key.position()], differs);
    }
    return Marks.of(size, row -> row == 0 || differs[row]);
  }

  private void markChanges(Vector column, boolean[] differs) {
    if (Hashing.isPlainLong(column)) {
      long[] values = column.longs();
      for (int row = 1; row < size; row++) {
        differs[row] |= values[row] != values[row - 1];
      }
      return;
    }
    for (int row = 1; row < size; row++) {
      window.checkAt(row);
      differs[row] = differs[row] || Ordering.compare(column, row - 1, column, row) != 0;
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Marks partitions() {
    return partitions;
  }

  @Override
  public Marks peers() {
    if (peers == null) {
      peers = starts(window.peerFields());
    }
    return peers;
  }

  @Override
  public Marks notNull(Column column) {
    Vector values = vectors[window.columns().indexOf(column)];
    return Marks.of(size, row -> !values.isNull(row));
  }

  @Override
  public Vector gather(Column column, int[] rows) {
    Vector result = new Vector(column.type());
    Batches.gatherOrNull(vectors[window.columns().indexOf(column)], rows, rows.length, result);
    return result;
  }

  @Override
  public int compare(SortField field, int row, Vector values, int value) {
    return field.compare(vectors[field.position()], row, values, value);
  }
}
