package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A cursor over part of an array. The array goes on for {@link #SLACK} bytes after that part. */
public final class Bytes {
  /** Padding, so that a decoder can load eight bytes at any position without a bounds test. */
  public static final int SLACK = 16;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] array;
  private final int end;
  private int position;

  public Bytes(byte[] array, int start, int length) {
    this.array = array;
    this.position = start;
    this.end = start + length;
  }

  public static int intAt(byte[] array, int position) {
    return (int) INTS.get(array, position);
  }

  public static long longAt(byte[] array, int position) {
    return (long) LONGS.get(array, position);
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Steps over some bytes, and returns where they start. */
  public int take(long length) {
    check(length >= 0 && length <= end - position, "a page ends too early");
    int start = position;
    position += (int) length;
    return start;
  }

  public Bytes slice(long length) {
    return new Bytes(array, take(length), (int) length);
  }

  public int readByte() {
    return array[take(1)] & 0xFF;
  }

  public int readInt() {
    return intAt(array, take(Integer.BYTES));
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new MalformedException("a number is too long");
  }

  long readZigZag() {
    long folded = readVarLong();
    return (folded >>> 1) ^ -(folded & 1);
  }
}
