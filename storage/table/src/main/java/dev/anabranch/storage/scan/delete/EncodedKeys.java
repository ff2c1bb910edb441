package dev.anabranch.storage.scan.delete;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Encodes each row of a batch as a byte string. Two strings are equal exactly when Iceberg treats
 * the rows as equal: null equals null, NaN equals NaN, and -0.0 differs from 0.0. Not thread-safe.
 */
final class EncodedKeys {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final byte NULL = 0;
  private static final byte PRESENT = 1;
  private static final byte WIDE = 2;

  /** A marker and two numbers of variable length. */
  private static final int LONGEST_HEAD = 21;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private int[] starts = {};
  private long[] hashes = {};
  private byte[] bytes = {};
  private int used;
  private int size;

  void encode(Batch batch, int columns) {
    size = batch.size();
    if (hashes.length < size) {
      hashes = new long[size];
      starts = new int[size + 1];
    }
    Vector[] flat = new Vector[columns];
    Arrays.setAll(flat, column -> batch.column(column).flat());
    used = 0;
    for (int row = 0; row < size; row++) {
      for (Vector column : flat) {
        put(column, row);
      }
      starts[row + 1] = used;
    }
    for (int row = 0; row < size; row++) {
      hashes[row] = hash(bytes, starts[row], starts[row + 1]);
    }
  }

  private void put(Vector values, int row) {
    makeRoom(LONGEST_HEAD);
    int marker = used++;
    if (values.isNull(row)) {
      bytes[marker] = NULL;
      return;
    }
    bytes[marker] = PRESENT;
    switch (values.type().layout()) {
      case LONG -> {
        long low = values.longs()[row];
        long[] highs = values.highs();
        putNumber(low);
        if (highs != null && highs[row] != low >> 63) {
          bytes[marker] = WIDE;
          putNumber(highs[row]);
        }
      }
      case DOUBLE -> {
        LONGS.set(bytes, used, Double.doubleToLongBits(values.doubles()[row]));
        used += Long.BYTES;
      }
      case BYTES -> {
        int length = values.lengths()[row];
        putNumber(length);
        makeRoom(length);
        System.arraycopy(values.bytes(), values.starts()[row], bytes, used, length);
        used += length;
      }
      case STRUCT -> putChildren(values, row);
      case REPEATED -> {
        putNumber(values.lengths()[row]);
        for (int element = 0; element < values.lengths()[row]; element++) {
          putChildren(values, values.starts()[row] + element);
        }
      }
    }
  }

  private void putChildren(Vector values, int row) {
    for (int child = 0; child < values.childCount(); child++) {
      put(values.child(child), row);
    }
  }

  /** As a zigzag varint. */
  private void putNumber(long number) {
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[used++] = (byte) (rest | 0x80);
    }
    bytes[used++] = (byte) rest;
  }

  private void makeRoom(int more) {
    long needed = (long) used + more + Long.BYTES;
    if (needed > bytes.length) {
      int wanted = (int) Math.min(Integer.MAX_VALUE - 16, 2 * needed);
      bytes = Arrays.copyOf(bytes, MemoryBudget.arrayLength(needed, wanted));
    }
  }

  /** Reads whole words, so the array must have 8 spare bytes after {@code to}. */
  static long hash(byte[] key, int from, int to) {
    long hash = (long) to - from;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = (long) LONGS.get(key, at);
      int beyond = Math.max(0, at + Long.BYTES - to);
      hash = (hash ^ (word & (-1L >>> (Byte.SIZE * beyond)))) * GOLDEN_RATIO;
      hash ^= hash >>> 32;
    }
    hash *= GOLDEN_RATIO;
    return hash ^ (hash >>> 32);
  }

  int size() {
    return size;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Where a row's key starts, which is where the one before it ends. */
  int start(int row) {
    return starts[row];
  }

  long hashOf(int row) {
    return hashes[row];
  }
}
