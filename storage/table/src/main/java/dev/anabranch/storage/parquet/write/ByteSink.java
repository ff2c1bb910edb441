package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array that encoders write into directly. */
final class ByteSink extends OutputStream {
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

  private byte[] bytes = new byte[256];
  private int size;

  /** Appends {@code length} unset bytes and returns their offset. It may replace the array. */
  int extend(long length) {
    int start = size;
    long needed = start + length;
    if (needed > bytes.length) {
      if (needed > MAX_LENGTH) {
        throw SqlState.LIMIT_EXCEEDED.error("The rows written at once exceed 2 GB.");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_LENGTH, Math.max(needed, 2L * size)));
    }
    size = (int) needed;
    return start;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  @Override
  public void write(int value) {
    int position = extend(1);
    bytes[position] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    int position = extend(length);
    System.arraycopy(source, offset, bytes, position, length);
  }

  void writeVarint(int value) {
    int rest = value;
    while (rest >>> 7 != 0) {
      write(rest | 0x80);
      rest >>>= 7;
    }
    write(rest);
  }
}
