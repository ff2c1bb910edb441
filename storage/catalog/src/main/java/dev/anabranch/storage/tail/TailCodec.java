package dev.anabranch.storage.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A node of a tail as bytes, as the manual's page on the format specifies them. */
public final class TailCodec {
  private static final byte NULL = 0;
  private static final byte VALUE = 1;
  private static final byte WIDE_DECIMAL = 2;

  private ByteBuffer out = ByteBuffer.allocate(256);

  private TailCodec() {}

  /** {@code previous} is null for a tail's first node, which alone holds the base. */
  static byte[] encode(@Nullable TailPointer previous, TailBase base, Segment segment) {
    TailCodec codec = new TailCodec();
    codec.putText(previous == null ? "" : previous.hash());
    if (previous == null) {
      codec.putText(base.manifestList() == null ? "" : base.manifestList());
      codec.putText(SchemaParser.toJson(base.schema()));
    }
    codec.putText(segment.location());
    codec.room(Integer.BYTES).putInt(segment.removed().size());
    segment.removed().forEach(codec::putRemoved);
    codec.room(Integer.BYTES).putInt(segment.rows().size());
    for (int row = 0; row < segment.rows().size(); row++) {
      codec.putRow(segment.rows().columns(), row);
    }
    return codec.take();
  }

  /** Bytes that are equal exactly if the values of two rows are the same, bit for bit. */
  public static ByteBuffer identityOf(Vector[] flat, int row) {
    TailCodec codec = new TailCodec();
    codec.putRow(flat, row);
    return codec.out.flip();
  }

  private byte[] take() {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
    }
    return out;
  }

  private void putText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private void putRemoved(String location, RoaringBitmap positions) {
    putText(location);
    int count = positions.getCardinality();
    room(Integer.BYTES * (count + 1)).putInt(count);
    for (int position : positions.toArray()) {
      out.putInt(position);
    }
  }

  private void putRow(Vector[] columns, int row) {
    for (Vector column : columns) {
      putValue(column, row);
    }
  }

  private void putValue(Vector vector, int row) {
    room(1 + 2 * Long.BYTES);
    if (vector.isNull(row)) {
      out.put(NULL);
      return;
    }
    switch (vector.type().layout()) {
      case LONG -> {
        long low = vector.longs()[row];
        long[] highs = vector.highs();
        if (highs == null || highs[row] == low >> 63) {
          out.put(VALUE).putLong(low);
        } else {
          out.put(WIDE_DECIMAL).putLong(highs[row]).putLong(low);
        }
      }
      case DOUBLE -> out.put(VALUE).putLong(Double.doubleToLongBits(vector.doubles()[row]));
      case BYTES -> {
        int length = vector.lengths()[row];
        out.put(VALUE).putInt(length);
        room(length).put(vector.bytes(), vector.starts()[row], length);
      }
      case STRUCT -> {
        out.put(VALUE);
        putChildren(vector, row);
      }
      case REPEATED -> {
        out.put(VALUE).putInt(vector.lengths()[row]);
        for (int i = 0; i < vector.lengths()[row]; i++) {
          putChildren(vector, vector.starts()[row] + i);
        }
      }
    }
  }

  private void putChildren(Vector vector, int row) {
    for (int child = 0; child < vector.childCount(); child++) {
      putValue(vector.child(child), row);
    }
  }

  static @Nullable TailPointer previousOf(byte[] content) {
    String hash = getText(ByteBuffer.wrap(content));
    return hash.isEmpty() ? null : new TailPointer(hash);
  }

  /** The bytes have been checked against their hash. */
  static Tail decode(
      byte[] content, Tail previous, boolean startsCommit, Function<Schema, List<DataType>> types) {
    ByteBuffer in = ByteBuffer.wrap(content);
    TailBase base;
    if (getText(in).isEmpty()) {
      String list = getText(in);
      Schema schema = SchemaParser.fromJson(getText(in));
      base = new TailBase(list.isEmpty() ? null : list, schema, types.apply(schema));
    } else {
      base = previous.base();
    }
    String location = getText(in);
    Map<String, RoaringBitmap> removed = new HashMap<>();
    for (int files = in.getInt(); files > 0; files--) {
      RoaringBitmap positions = new RoaringBitmap();
      removed.put(getText(in), positions);
      for (int count = in.getInt(); count > 0; count--) {
        positions.add(in.getInt());
      }
    }
    Segment segment = new Segment(location, getRows(in, base.types()), removed);
    return previous.appendStored(base, segment, content, startsCommit);
  }

  private static String getText(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static Batch getRows(ByteBuffer in, List<DataType> types) {
    int count = in.getInt();
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = new Vector(types.get(column));
      columns[column].reset(count);
    }
    for (int row = 0; row < count; row++) {
      for (Vector column : columns) {
        getValue(in, column, row);
      }
    }
    return new Batch(columns, count);
  }

  private static void getValue(ByteBuffer in, Vector vector, int row) {
    byte tag = in.get();
    if (tag == NULL) {
      vector.setNull(row);
      return;
    }
    switch (vector.type().layout()) {
      case LONG -> {
        long first = in.getLong();
        if (tag == WIDE_DECIMAL) {
          vector.setDecimal(row, first, in.getLong());
        } else {
          vector.setDecimal(row, first >> 63, first);
        }
      }
      case DOUBLE -> vector.doubles()[row] = in.getDouble();
      case BYTES -> {
        int length = in.getInt();
        vector.setBytes(row, in.array(), in.arrayOffset() + in.position(), length);
        in.position(in.position() + length);
      }
      case STRUCT -> getChildren(in, vector, row);
      case REPEATED -> {
        int start = vector.child(0).size();
        int length = in.getInt();
        vector.starts()[row] = start;
        vector.lengths()[row] = length;
        for (int child = 0; child < vector.childCount(); child++) {
          vector.child(child).resize(start + length);
        }
        for (int i = 0; i < length; i++) {
          getChildren(in, vector, start + i);
        }
      }
    }
  }

  private static void getChildren(ByteBuffer in, Vector vector, int row) {
    for (int child = 0; child < vector.childCount(); child++) {
      getValue(in, vector.child(child), row);
    }
  }
}
