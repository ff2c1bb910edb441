package dev.anabranch.engine.expression;

/** Narrows a selection of rows to those where a boolean expression is true. */
interface Condition {
  /** Tests the rows, ascending and at least one. {@code rowsOut} may be the same array. */
  int select(int[] rows, int count, int[] rowsOut);
}
