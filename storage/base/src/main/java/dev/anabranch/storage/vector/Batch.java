package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows, a vector for each column. It is valid until its producer makes the next batch. */
public record Batch(Vector[] columns, int size) {
  /** No batch that passes between operators is longer; the usual length is a setting. */
  public static final int MAX_ROWS = 8192;

  /** A batch of Java values, in the classes that {@link Values} takes. */
  public static Batch of(
      List<DataType> types, List<? extends List<? extends @Nullable Object>> rows) {
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = new Vector(types.get(column));
      columns[column].reset(rows.size());
      for (int row = 0; row < rows.size(); row++) {
        Values.set(columns[column], row, rows.get(row).get(column));
      }
    }
    return new Batch(columns, rows.size());
  }

  public Vector column(int index) {
    return columns[index];
  }

  /** One row as Java values. */
  public List<@Nullable Object> row(int row) {
    @Nullable Object[] values = new Object[columns.length];
    Arrays.setAll(values, column -> Values.get(columns[column], row));
    return Arrays.asList(values);
  }

  /** A flat copy that shares nothing with this batch. */
  public Batch copy() {
    Vector[] copies = new Vector[columns.length];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = Vectors.copyOf(columns[i]);
    }
    return new Batch(copies, size);
  }

  public long retainedBytes() {
    long total = 0;
    for (Vector column : columns) {
      total += column.retainedBytes();
    }
    return total;
  }
}
