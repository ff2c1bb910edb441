package dev.anabranch.storage.write;

import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.tail.TailBase;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Keeps a statement's new rows in memory while they are few, and then passes them on to files. */
final class BufferedRows implements RowSink {
  private static final int MAX_ROWS = 2048;
  private static final long MAX_BYTES = 1 << 20;

  /** More than any limit, and safe to add up. */
  private static final long UNFIT = MAX_BYTES + 1;

  private final String name;
  private final List<NestedField> fields;
  private final Supplier<RowSink> files;
  private final Vector[] columns;
  private int size;
  private long bytes;
  private boolean overflowed;

  BufferedRows(String name, TailBase base, Supplier<RowSink> files) {
    this.name = name;
    this.fields = base.schema().columns();
    this.files = files;
    this.columns = new Vector[fields.size()];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = new Vector(base.types().get(column));
    }
  }

  @Override
  public String name() {
    return name;
  }

  synchronized boolean hasOverflowed() {
    return overflowed;
  }

  /** The rows that have not gone to files. */
  synchronized Batch rows() {
    return new Batch(columns, overflowed ? 0 : size);
  }

  /** Sends the rows to files after all, once every writer has finished. */
  void drain() {
    Batch held = overflow();
    if (held.size() > 0) {
      try (RowSink.Writer writer = files.get().newWriter()) {
        writer.write(held);
        writer.finish();
      }
    }
  }

  /** Only the first caller gets the rows. */
  private synchronized Batch overflow() {
    Batch held = rows();
    overflowed = true;
    return held;
  }

  private synchronized boolean add(Batch batch) {
    if (overflowed || size + batch.size() > MAX_ROWS) {
      return false;
    }
    long total = bytes;
    for (int column = 0; column < columns.length; column++) {
      Vector values = batch.column(column).flat();
      for (int row = 0; row < batch.size() && total <= MAX_BYTES; row++) {
        total += bytesOf(fields.get(column), values, row);
      }
    }
    if (total > MAX_BYTES) {
      return false;
    }
    for (int column = 0; column < columns.length; column++) {
      Vectors.append(
          batch.column(column), Vectors.allRows(batch.size()), batch.size(), columns[column]);
    }
    bytes = total;
    size += batch.size();
    return true;
  }

  /**
   * A value that Parquet cannot take is {@link #UNFIT}. It then meets the file's writer, and fails
   * its own statement, where it would otherwise fail every later flush.
   */
  private static long bytesOf(NestedField field, Vector values, int row) {
    Type type = field.type();
    if (values.isNull(row)) {
      return field.isRequired() ? UNFIT : 1;
    }
    return switch (values.type().layout()) {
      case LONG ->
          type instanceof Types.DateType && values.longs()[row] != (int) values.longs()[row]
              ? UNFIT
              : Long.BYTES;
      case DOUBLE -> Long.BYTES;
      case BYTES ->
          type instanceof Types.FixedType fixed && fixed.length() != values.lengths()[row]
              ? UNFIT
              : Long.BYTES + (long) values.lengths()[row];
      case STRUCT -> bytesOfParts(type, values, row);
      case REPEATED -> {
        long total = Long.BYTES;
        for (int i = 0; i < values.lengths()[row] && total <= MAX_BYTES; i++) {
          total += bytesOfParts(type, values, values.starts()[row] + i);
        }
        yield total;
      }
    };
  }

  private static long bytesOfParts(Type type, Vector values, int row) {
    List<NestedField> parts = type.asNestedType().fields();
    long total = 0;
    for (int child = 0; child < parts.size(); child++) {
      total += bytesOf(parts.get(child), values.child(child), row);
    }
    return total;
  }

  @Override
  public RowSink.Writer newWriter() {
    return new RowSink.Writer() {
      private RowSink.@Nullable Writer writer;

      @Override
      public void write(Batch batch) {
        if (writer == null) {
          if (batch.size() == 0 || add(batch)) {
            return;
          }
          writer = files.get().newWriter();
          writer.write(overflow());
        }
        writer.write(batch);
      }

      @Override
      public void settle() {
        if (writer != null) {
          writer.settle();
        }
      }

      @Override
      public void finish() {
        if (writer != null) {
          writer.finish();
        }
      }

      @Override
      public void close() {
        if (writer != null) {
          writer.close();
        }
      }
    };
  }
}
