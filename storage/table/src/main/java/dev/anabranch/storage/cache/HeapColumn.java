package dev.anabranch.storage.cache;

import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;

/** A column that is nested, or too short to be worth loading Arrow for. */
record HeapColumn(Vector values) implements CachedColumn {
  @Override
  public ColumnReader reader(ColumnBuffers buffers) {
    return (base, rows, count) -> {
      int[] positions = buffers.ints(count);
      for (int i = 0; i < count; i++) {
        positions[i] = base + rows[i];
      }
      Vectors.gather(values, positions, count, buffers.out());
      return buffers.out();
    };
  }

  @Override
  public long retainedBytes() {
    return values.retainedBytes();
  }
}
