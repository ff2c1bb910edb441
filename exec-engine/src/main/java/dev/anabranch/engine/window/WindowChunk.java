package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Vector;

/**
 * The rows whose results are computed at once: all of some rows in memory, or a page of those on
 * disk. An index counts within the chunk, and a row within {@code all}.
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
