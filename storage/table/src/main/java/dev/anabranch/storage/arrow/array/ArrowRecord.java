package dev.anabranch.storage.arrow.array;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * A record batch: a {@linkplain ArrayEncoder#plain plain} array for each column.
 *
 * @param shared whether the cache may hold the arrays too, so that nobody may write to them
 */
public record ArrowRecord(int rows, List<ArrowArray> columns, boolean shared)
    implements AutoCloseable {

  public static ArrowRecord copyOf(Batch batch) {
    List<ArrowArray> columns = new ArrayList<>();
    try {
      for (Vector column : batch.columns()) {
        columns.add(ArrayEncoder.plain(column, batch.size()));
      }
    } catch (RuntimeException | Error e) {
      columns.forEach(ArrowArray::close);
      throw e;
    }
    return new ArrowRecord(batch.size(), columns, false);
  }

  public long bytes() {
    return columns.stream().mapToLong(ArrowArray::bytes).sum();
  }

  @Override
  public void close() {
    columns.forEach(ArrowArray::close);
  }
}
