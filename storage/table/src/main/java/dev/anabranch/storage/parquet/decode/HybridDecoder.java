package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import java.util.Arrays;

/** Decodes Parquet's RLE/bit-packing hybrid encoding, by index and only forwards. */
public final class HybridDecoder {
  private final Bytes input;
  private final int width;
  private int runStart;
  private int runEnd;
  private boolean packed;
  private int packedStart;
  private int repeatedValue;

  public HybridDecoder(Bytes input, int width) {
    check(width <= Integer.SIZE, "a bit width is out of range");
    this.input = input;
    this.width = width;
  }

  /** Whether one run repeats {@code value} for the first {@code count} numbers. */
  public boolean startsWithRun(int value, int count) {
    seek(0);
    return !packed && repeatedValue == value && runEnd >= count;
  }

  public void read(int first, int count, int[] out, int offset) {
    int end = first + count;
    for (int index = first; index < end; ) {
      seek(index);
      int length = Math.min(end, runEnd) - index;
      if (packed) {
        BitUnpacking.unpack(
            input.array(), packedStart, index - runStart, length, width, out, offset);
      } else {
        Arrays.fill(out, offset, offset + length, repeatedValue);
      }
      index += length;
      offset += length;
    }
  }

  /** Reads the numbers at some indexes and touches no other. */
  void pick(int[] indexes, int count, int[] out, int offset) {
    byte[] data = input.array();
    for (int i = 0; i < count; i++) {
      int index = indexes[i];
      seek(index);
      out[offset + i] =
          packed ? BitUnpacking.get(data, packedStart, index - runStart, width) : repeatedValue;
    }
  }

  private void seek(int index) {
    while (index >= runEnd) {
      nextRun();
    }
  }

  private void nextRun() {
    long header = input.readVarLong();
    long length = header >>> 1;
    check(length <= Integer.MAX_VALUE, "a run is too long");
    packed = (header & 1) != 0 && width > 0;
    if (packed) {
      // Some writers leave out the padding of the last group.
      long size = Math.min(length * width, input.remaining());
      packedStart = input.take(size);
      length = size * Byte.SIZE / width;
    } else {
      repeatedValue = 0;
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        repeatedValue |= input.readByte() << shift;
      }
      length *= (header & 1) == 0 ? 1 : Byte.SIZE;
    }
    runStart = runEnd;
    runEnd = (int) Math.min(Integer.MAX_VALUE, runStart + length);
  }
}
