package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.vector.Vector;

/** Whole partitions in the window's order, in memory or on disk. */
sealed interface SortedRows permits InMemoryRows, PagedRows {
  int size();

  Marks partitions();

  Marks peers();

  Marks notNull(Column column);

  /** A column's values at any rows, where -1 stands for null. */
  Vector gather(Column column, int[] rows);

  /** Compares a row's field with one of some values. */
  int compare(SortField field, int row, Vector values, int value);
}
