package dev.anabranch.storage.write;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The rows of one partition that wait to become a row group. */
final class RowBuffer {
  private static final int BYTES_PER_EMPTY_VECTOR = 160;
  private static final int SLICE_ROWS = 1024;

  private final Vector[] columns;
  private int size;
  private long retainedBytes;

  RowBuffer(Batch example) {
    columns =
        Arrays.stream(example.columns())
            .map(column -> new Vector(column.type()))
            .toArray(Vector[]::new);
  }

  /** Returns how many more bytes the buffer now holds. */
  long add(Batch batch, int[] rows, int count) {
    long before = retainedBytes;
    retainedBytes = 0;
    for (int column = 0; column < columns.length; column++) {
      Vectors.append(batch.column(column), rows, count, columns[column]);
      retainedBytes += BYTES_PER_EMPTY_VECTOR + columns[column].retainedBytes();
    }
    size += count;
    return retainedBytes - before;
  }

  Batch rows() {
    return new Batch(columns, size);
  }

  /** Hands over the rows in batches that are small enough to copy. */
  void forEachSlice(Consumer<Batch> receiver) {
    if (size <= SLICE_ROWS) {
      receiver.accept(rows());
      return;
    }
    RowBuffer slice = new RowBuffer(rows());
    for (int from = 0; from < size; from += SLICE_ROWS) {
      int[] taken = IntStream.range(from, Math.min(size, from + SLICE_ROWS)).toArray();
      slice.clear();
      slice.add(rows(), taken, taken.length);
      receiver.accept(slice.rows());
    }
  }

  int size() {
    return size;
  }

  long retainedBytes() {
    return retainedBytes;
  }

  /** Empties the buffer and keeps its arrays. */
  void clear() {
    for (Vector column : columns) {
      column.reset(0);
    }
    size = 0;
  }
}
