package dev.anabranch.engine.expression;

/** Narrows a selection of rows to those where a boolean expression is true. */
interface Condition {
  /** Tests at least one row, given in ascending order. The two arrays may be one. */
  int select(int[] rows, int count, int[] rowsOut);
}
