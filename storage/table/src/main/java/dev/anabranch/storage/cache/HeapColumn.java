package dev.anabranch.storage.cache;

import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.stream.IntStream;

/** A column that is too small to be worth loading Arrow for. */
record HeapColumn(Vector values) implements CachedColumn {
  private static final int VECTOR_BYTES = 160;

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
  public long heapBytes() {
    if (values.encoding() == Vector.Encoding.DICTIONARY) {
      return values.retainedBytes()
          + values.values().retainedBytes()
          + values.values().bytes().length;
    }
    return values.retainedBytes() + VECTOR_BYTES * vectors(values);
  }

  private static long vectors(Vector vector) {
    return 1
        + IntStream.range(0, vector.childCount())
            .mapToLong(child -> vectors(vector.child(child)))
            .sum();
  }
}
