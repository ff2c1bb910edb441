package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Vector;

/**
 * The rows whose results are computed together: whole partitions in memory, or one page of spilled
 * rows. In this package an <i>index</i> counts from the chunk's start, and a <i>row</i> from the
 * start of {@code all}.
 *
 * @param first the row at index 0
 */
record WindowChunk(WindowOperator window, Vector[] vectors, int first, int size, SortedRows all) {
  Vector column(Column column) {
    return vectors[window.columns().indexOf(column)];
  }

  int end() {
    return first + size;
  }
}
