package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The values of a column chunk that are not null, in their physical form. */
sealed interface ColumnValues permits NumberValues, BinaryValues {
  /** The first {@code count} rows of a flat vector. */
  static ColumnValues of(LeafColumn column, Vector vector, int count) {
    return switch (column.physicalType()) {
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> BinaryValues.of(column, vector, count);
      default -> NumberValues.of(column, vector, count);
    };
  }

  ColumnValues pick(int[] rows, int count);

  /** Assigns dictionary ids to the values: see {@link DistinctValues}. */
  int number(DistinctValues distinct, int limit);

  long plainBytes();

  void writePlain(int from, int to, ByteSink out);

  /**
   * Absent if the range holds nothing but NaN.
   *
   * @param ids if present, the same number for equal values
   */
  ValueSummary.@Nullable Bounds bounds(int from, int to, int @Nullable [] ids);

  default int countNans(int from, int to) {
    return 0;
  }
}
