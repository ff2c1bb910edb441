package dev.anabranch.storage.spill;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** A batch as bytes: each vector's arrays as they are in memory. Only this process reads them. */
final class BatchCodec {
  private static final int HAS_NULLS = 1;
  private static final int WIDE = 2;

  private BatchCodec() {}

  static ByteBuffer encode(Batch batch) {
    // In a copy, slices lie end to end in row order, so their lengths are enough.
    Batch compact = batch.copy();
    long room = compact.retainedBytes();
    for (Vector column : compact.columns()) {
      room += headerBytes(column);
    }
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(room)).order(ByteOrder.nativeOrder());
    for (Vector column : compact.columns()) {
      write(column, out);
    }
    return out.flip();
  }

  static Batch decode(ByteBuffer in, List<DataType> types, int rows) {
    in.order(ByteOrder.nativeOrder());
    Vector[] columns = new Vector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Vector(types.get(i));
      read(in, columns[i], rows);
    }
    return new Batch(columns, rows);
  }

  private static int headerBytes(Vector vector) {
    int bytes = 1;
    for (int child = 0; child < vector.childCount(); child++) {
      bytes += headerBytes(vector.child(child));
    }
    return bytes;
  }

  private static void write(Vector vector, ByteBuffer out) {
    int rows = vector.size();
    boolean[] nulls = vector.nulls();
    long[] highs = vector.highs();
    out.put((byte) ((nulls == null ? 0 : HAS_NULLS) | (highs == null ? 0 : WIDE)));
    for (int row = 0; nulls != null && row < rows; row++) {
      out.put((byte) (nulls[row] ? 1 : 0));
    }
    if (highs != null) {
      take(out, 8 * rows).asLongBuffer().put(highs, 0, rows);
    }
    switch (vector.type().layout()) {
      case LONG -> take(out, 8 * rows).asLongBuffer().put(vector.longs(), 0, rows);
      case DOUBLE -> take(out, 8 * rows).asDoubleBuffer().put(vector.doubles(), 0, rows);
      case BYTES, REPEATED -> take(out, 4 * rows).asIntBuffer().put(vector.lengths(), 0, rows);
      case STRUCT -> {}
    }
    if (vector.type().layout() == Layout.BYTES && rows > 0) {
      out.put(vector.bytes(), 0, vector.starts()[rows - 1] + vector.lengths()[rows - 1]);
    }
    for (int child = 0; child < vector.childCount(); child++) {
      write(vector.child(child), out);
    }
  }

  private static void read(ByteBuffer in, Vector vector, int rows) {
    vector.reset(rows);
    int flags = in.get();
    if ((flags & HAS_NULLS) != 0) {
      boolean[] nulls = vector.writableNulls();
      for (int row = 0; row < rows; row++) {
        nulls[row] = in.get() != 0;
      }
    }
    if ((flags & WIDE) != 0) {
      take(in, 8 * rows).asLongBuffer().get(vector.widen(), 0, rows);
    }
    int childRows = rows;
    switch (vector.type().layout()) {
      case LONG -> take(in, 8 * rows).asLongBuffer().get(vector.longs(), 0, rows);
      case DOUBLE -> take(in, 8 * rows).asDoubleBuffer().get(vector.doubles(), 0, rows);
      case BYTES -> {
        int length = readSlices(in, vector);
        int start = vector.allocateBytes(length);
        in.get(vector.bytes(), start, length);
      }
      case REPEATED -> childRows = readSlices(in, vector);
      case STRUCT -> {}
    }
    for (int child = 0; child < vector.childCount(); child++) {
      read(in, vector.child(child), childRows);
    }
  }

  private static int readSlices(ByteBuffer in, Vector vector) {
    int[] starts = vector.starts();
    int[] lengths = vector.lengths();
    take(in, 4 * vector.size()).asIntBuffer().get(lengths, 0, vector.size());
    int total = 0;
    for (int row = 0; row < vector.size(); row++) {
      starts[row] = total;
      total += lengths[row];
    }
    return total;
  }

  private static ByteBuffer take(ByteBuffer buffer, int length) {
    ByteBuffer part = buffer.slice(buffer.position(), length).order(buffer.order());
    buffer.position(buffer.position() + length);
    return part;
  }
}
