package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.Bytes.intAt;
import static dev.anabranch.storage.parquet.decode.Bytes.longAt;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Type;

/** The plain encoding: values one after the other, numbers in little-endian order. */
final class PlainDecoding {
  private PlainDecoding() {}

  /** Fills all rows of {@code out}, which borrows the input's bytes. */
  static void all(StoredType stored, Bytes input, Vector out) {
    int count = out.size();
    switch (stored.physical()) {
      case BOOLEAN -> {
        int start = input.take((count + 7L) / Byte.SIZE);
        long[] values = out.longs();
        for (int i = 0; i < count; i++) {
          values[i] = (input.array()[start + (i >>> 3)] >> (i & 7)) & 1;
        }
      }
      case INT32, INT64, FLOAT, DOUBLE -> {
        int start = input.take((long) count * stored.width());
        numbers(stored.physical(), input.array(), start, count, out, 0);
      }
      case BYTE_ARRAY -> variableSlices(input, out);
      case INT96, FIXED_LEN_BYTE_ARRAY -> {
        int width = stored.width();
        int start = input.take((long) count * width);
        out.borrowBytes(input.array());
        int[] starts = out.starts();
        int[] lengths = out.lengths();
        for (int i = 0; i < count; i++) {
          starts[i] = start + i * width;
          lengths[i] = width;
        }
      }
    }
  }

  private static void variableSlices(Bytes input, Vector out) {
    byte[] data = input.array();
    out.borrowBytes(data);
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int position = input.position();
    int end = position + input.remaining();
    for (int i = 0; i < out.size(); i++) {
      int length = intAt(data, position);
      position += Integer.BYTES;
      MalformedException.check(length >= 0 && length <= end - position, "a page ends too early");
      starts[i] = position;
      lengths[i] = length;
      position += length;
    }
  }

  static void numbers(Type type, byte[] data, int start, int count, Vector out, int offset) {
    switch (type) {
      case INT32 -> {
        long[] values = out.longs();
        for (int i = 0; i < count; i++) {
          values[offset + i] = intAt(data, start + i * Integer.BYTES);
        }
      }
      case FLOAT -> {
        double[] values = out.doubles();
        for (int i = 0; i < count; i++) {
          values[offset + i] = Float.intBitsToFloat(intAt(data, start + i * Float.BYTES));
        }
      }
      case INT64 -> words(data, start, count).asLongBuffer().get(out.longs(), offset, count);
      case DOUBLE -> words(data, start, count).asDoubleBuffer().get(out.doubles(), offset, count);
      default -> throw SqlState.unexpected(type);
    }
  }

  private static ByteBuffer words(byte[] data, int start, int count) {
    return ByteBuffer.wrap(data, start, count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  static void pickNumbers(
      Type type, byte[] data, int start, int[] indexes, int count, Vector out, int offset) {
    long[] longs = out.longs();
    double[] doubles = out.doubles();
    switch (type) {
      case INT32 -> {
        for (int i = 0; i < count; i++) {
          longs[offset + i] = intAt(data, start + indexes[i] * Integer.BYTES);
        }
      }
      case INT64 -> {
        for (int i = 0; i < count; i++) {
          longs[offset + i] = longAt(data, start + indexes[i] * Long.BYTES);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          doubles[offset + i] = Float.intBitsToFloat(intAt(data, start + indexes[i] * Float.BYTES));
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < count; i++) {
          doubles[offset + i] =
              Double.longBitsToDouble(longAt(data, start + indexes[i] * Double.BYTES));
        }
      }
      default -> throw SqlState.unexpected(type);
    }
  }

  /**
   * Converts {@code BYTE_STREAM_SPLIT} data, all first bytes and then all second ones, to plain.
   */
  static Bytes joinByteStreams(Bytes input, int width, int count) {
    MalformedException.check(
        input.remaining() == (long) width * count, "byte streams miscount their values");
    byte[] plain = new byte[width * count + Bytes.SLACK];
    for (int stream = 0; stream < width; stream++) {
      int start = input.take(count);
      for (int i = 0; i < count; i++) {
        plain[i * width + stream] = input.array()[start + i];
      }
    }
    return new Bytes(plain, 0, width * count);
  }
}
