package dev.anabranch.storage.parquet;

import dev.anabranch.storage.vector.Vector;

/** Reads a nested column, or a part of one, as {@link ColumnReader} does. */
interface NestedReader {
  /** Reads this part's values for the rows into {@code out}, and returns their Dremel levels. */
  Entries read(int base, int[] rows, int count, Vector out);

  /** The levels of some leaf at or below the part. The arrays are re-used. */
  record Entries(int[] repetitions, int[] definitions, int count) {}
}
