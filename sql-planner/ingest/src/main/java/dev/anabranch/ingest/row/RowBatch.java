package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch that is filled row by row. After the columns comes a flag for each one with a default,
 * which says whether the row gave a value for it.
 */
public final class RowBatch {
  private static final int NO_FLAG = -1;
  private static final int ROWS_PER_SIZE_CHECK = 16;
  private static final long MAX_BYTES = 8 << 20;

  private final List<LoadColumn> columns;
  private final Vector[] vectors;
  private final int[] flags;
  private final int capacity;
  private int size;
  private long bytesWhenCleared;

  public RowBatch(List<LoadColumn> columns, int capacity) {
    this.columns = columns;
    this.capacity = capacity;
    this.vectors =
        fieldsOf(columns).stream().map(field -> new Vector(field.type())).toArray(Vector[]::new);
    this.flags = new int[columns.size()];
    int next = columns.size();
    for (int column = 0; column < flags.length; column++) {
      flags[column] = columns.get(column).hasDefault() ? next++ : NO_FLAG;
    }
  }

  public static List<Field> fieldsOf(List<LoadColumn> columns) {
    return Stream.concat(
            columns.stream().map(column -> new Field(column.name(), column.type())),
            columns.stream()
                .filter(LoadColumn::hasDefault)
                .map(column -> new Field("has " + column.name(), DataType.BOOLEAN)))
        .toList();
  }

  public void clear() {
    size = 0;
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].reset(capacity);
      if (i >= flags.length) {
        Arrays.fill(vectors[i].longs(), 1);
      }
    }
    bytesWhenCleared = retainedBytes();
  }

  /** The number of complete rows, which is also the index of the current row. */
  public int size() {
    return size;
  }

  /** Whether it has reached its limit of rows or of bytes. */
  public boolean isFull() {
    return size == capacity
        || (size % ROWS_PER_SIZE_CHECK == 0
            && size > 0
            && retainedBytes() > Math.max(MAX_BYTES, bytesWhenCleared));
  }

  private long retainedBytes() {
    return new Batch(vectors, size).retainedBytes();
  }

  public Vector vector(int field) {
    return vectors[field];
  }

  public void set(int column, @Nullable Object value) {
    if (value == null && columns.get(column).required()) {
      throw new BadRow(
          SqlState.NULL_VIOLATION,
          columns.get(column).name(),
          "There is no value, and the column is NOT NULL.");
    }
    Values.set(vectors[column], size, value);
  }

  public void leaveOut(int column) {
    if (flags[column] == NO_FLAG) {
      set(column, null);
    } else {
      vectors[column].setNull(size);
      vectors[flags[column]].longs()[size] = 0;
    }
  }

  public void endRow() {
    size++;
  }

  /** Discards the values set in the current row. */
  public void dropRow() {
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].resize(size);
      vectors[i].resize(capacity);
      if (i >= flags.length) {
        vectors[i].longs()[size] = 1;
      }
    }
  }

  /** Trims the vectors to the complete rows, and returns them as a batch. */
  public Batch finish() {
    for (Vector vector : vectors) {
      vector.resize(size);
    }
    return new Batch(vectors, size);
  }
}
