package dev.anabranch.storage.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Strings, bytes, UUIDs and long decimals, as slices of one array. */
record BinaryValues(LeafColumn column, byte[] bytes, int[] starts, int[] lengths, int count)
    implements ColumnValues {
  static BinaryValues of(LeafColumn column, Vector vector, int count) {
    return column.is(TypeID.DECIMAL)
        ? ofDecimals(column, vector, count)
        : new BinaryValues(column, vector.bytes(), vector.starts(), vector.lengths(), count);
  }

  private static BinaryValues ofDecimals(LeafColumn column, Vector vector, int count) {
    int width = column.element().getType_length();
    long[] lows = vector.longs();
    long[] highs = vector.highs();
    ByteBuffer words = ByteBuffer.allocate(Math.multiplyExact(count, 16));
    int[] starts = new int[count];
    int[] lengths = new int[count];
    for (int i = 0; i < count; i++) {
      words.putLong(highs == null ? lows[i] >> 63 : highs[i]).putLong(lows[i]);
      starts[i] = words.position() - width;
      lengths[i] = width;
    }
    return new BinaryValues(column, words.array(), starts, lengths, count);
  }

  @Override
  public ColumnValues pick(int[] rows, int picked) {
    int[] chosenStarts = new int[picked];
    int[] chosenLengths = new int[picked];
    for (int i = 0; i < picked; i++) {
      chosenStarts[i] = starts[rows[i]];
      chosenLengths[i] = lengths[rows[i]];
    }
    return new BinaryValues(column, bytes, chosenStarts, chosenLengths, picked);
  }

  @Override
  public int number(DistinctValues distinct, int limit) {
    return distinct.ofBytes(bytes, starts, lengths, count, limit);
  }

  @Override
  public long plainBytes() {
    return plainBytes(0, count);
  }

  private long plainBytes(int from, int to) {
    long total = isVariable() ? (long) Integer.BYTES * (to - from) : 0;
    for (int i = from; i < to; i++) {
      total += lengths[i];
    }
    return total;
  }

  @Override
  public void writePlain(int from, int to, ByteSink out) {
    int position = out.extend(plainBytes(from, to));
    byte[] target = out.array();
    boolean variable = isVariable();
    int width = column.element().getType_length();
    for (int i = from; i < to; i++) {
      if (variable) {
        ByteSink.INTS.set(target, position, lengths[i]);
        position += Integer.BYTES;
      } else if (lengths[i] != width) {
        throw SqlState.BAD_VALUE.error(
            "'%s' holds exactly %d bytes, not %d.", column.field().name(), width, lengths[i]);
      }
      System.arraycopy(bytes, starts[i], target, position, lengths[i]);
      position += lengths[i];
    }
  }

  @Override
  public ValueSummary.Bounds bounds(int from, int to, int @Nullable [] ids) {
    BitSet seen = new BitSet();
    int sign = column.is(TypeID.DECIMAL) ? 0x80 : 0;
    int min = from;
    int max = from;
    for (int i = from; i < to; i++) {
      if (ids != null) {
        if (seen.get(ids[i])) {
          continue;
        }
        seen.set(ids[i]);
      }
      if (compare(i, max, sign) > 0) {
        max = i;
      } else if (compare(i, min, sign) < 0) {
        min = i;
      }
    }
    return shortened(copy(min), copy(max));
  }

  private int compare(int left, int right, int sign) {
    int leftStart = starts[left];
    int rightStart = starts[right];
    if (lengths[left] > 0 && lengths[right] > 0 && bytes[leftStart] != bytes[rightStart]) {
      return ((bytes[leftStart] ^ sign) & 0xFF) - ((bytes[rightStart] ^ sign) & 0xFF);
    }
    return Arrays.compareUnsigned(
        bytes,
        leftStart,
        leftStart + lengths[left],
        bytes,
        rightStart,
        rightStart + lengths[right]);
  }

  private ValueSummary.Bounds shortened(byte[] min, byte[] max) {

    int length =
        column.metrics().boundLength() > 0
            ? column.metrics().boundLength()
            : ColumnMetrics.USUAL_LENGTH;
    // Readers match a delete file to its data file by the whole path in its bounds.
    boolean keepWhole =
        !isVariable() || column.field().fieldId() == MetadataColumns.DELETE_FILE_PATH.fieldId();
    if (keepWhole || Math.max(min.length, max.length) <= length) {
      return new ValueSummary.Bounds(min, max, true);
    }
    if (column.is(TypeID.STRING)) {
      String lower = UnicodeUtil.truncateStringMin(new String(min, UTF_8), length);
      String upper = UnicodeUtil.truncateStringMax(new String(max, UTF_8), length);
      byte[] low = lower.getBytes(UTF_8);
      byte[] high = upper == null ? max : upper.getBytes(UTF_8);
      // Another writer's text may be invalid UTF-8, which truncation alters. Then keep the whole
      // bound.
      return new ValueSummary.Bounds(
          Arrays.compareUnsigned(low, min) <= 0 ? low : min,
          Arrays.compareUnsigned(high, max) >= 0 ? high : max,
          false);
    }
    ByteBuffer upper = BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(max), length);
    return new ValueSummary.Bounds(
        Arrays.copyOf(min, Math.min(min.length, length)),
        upper == null ? max : ByteBuffers.toByteArray(upper),
        false);
  }

  private byte[] copy(int i) {
    return Arrays.copyOfRange(bytes, starts[i], starts[i] + lengths[i]);
  }

  private boolean isVariable() {
    return column.physicalType() == Type.BYTE_ARRAY;
  }
}
