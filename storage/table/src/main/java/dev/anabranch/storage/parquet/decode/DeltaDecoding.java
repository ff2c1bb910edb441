package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.vector.Vector;

/** Parquet's three {@code DELTA_*} encodings. Each decodes a whole page into a vector. */
final class DeltaDecoding {
  private static final int MAX_BLOCK_VALUES = 1 << 24;

  private DeltaDecoding() {}

  static void integers(Bytes input, long[] out, int count) {
    long blockValues = input.readVarLong();
    long miniBlocks = input.readVarLong();
    check(
        miniBlocks > 0
            && miniBlocks <= blockValues
            && blockValues <= MAX_BLOCK_VALUES
            && blockValues % (miniBlocks * Byte.SIZE) == 0,
        "a delta block has an impossible shape");
    check(input.readVarLong() == count, "a delta page miscounts its values");
    int miniValues = (int) (blockValues / miniBlocks);
    long first = input.readZigZag();
    if (count > 0) {
      out[0] = first;
    }
    for (int done = 1; done < count; ) {
      long minDelta = input.readZigZag();
      Bytes widths = input.slice(miniBlocks);
      while (widths.remaining() > 0 && done < count) {
        int length = Math.min(miniValues, count - done);
        int width = widths.readByte();
        check(width <= Long.SIZE, "a bit width is out of range");
        int start = input.take(((long) length * width + 7) / Byte.SIZE);
        addDeltas(input.array(), start, width, minDelta, out, done, length);
        int padding = miniValues / Byte.SIZE * width - (input.position() - start);
        input.take(Math.min(padding, input.remaining()));
        done += length;
      }
    }
  }

  private static void addDeltas(
      byte[] data, int start, int width, long minDelta, long[] out, int offset, int count) {
    long value = out[offset - 1];
    for (int i = 0; i < count; i++) {
      value += minDelta + (width == 0 ? 0 : BitUnpacking.getLong(data, start, i, width));
      out[offset + i] = value;
    }
  }

  /** {@code DELTA_LENGTH_BYTE_ARRAY}: all lengths, then all bytes, which {@code out} borrows. */
  static void lengthsAndBytes(Bytes input, Vector out) {
    long[] sizes = new long[out.size()];
    integers(input, sizes, sizes.length);
    out.borrowBytes(input.array());
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    for (int i = 0; i < sizes.length; i++) {
      lengths[i] = (int) sizes[i];
      starts[i] = input.take(lengths[i]);
    }
  }

  /**
   * {@code DELTA_BYTE_ARRAY}: each value's prefix shared with the one before, then the suffixes.
   */
  static void prefixesAndSuffixes(Bytes input, Vector out) {
    long[] prefixes = new long[out.size()];
    long[] suffixes = new long[out.size()];
    integers(input, prefixes, prefixes.length);
    integers(input, suffixes, suffixes.length);
    int previousStart = 0;
    int previousLength = 0;
    for (int i = 0; i < prefixes.length; i++) {
      int prefix = (int) prefixes[i];
      int suffix = (int) suffixes[i];
      check(prefix >= 0 && prefix <= previousLength, "a prefix is longer than the value before");
      int suffixStart = input.take(suffix);
      int start = out.allocateBytes((long) prefix + suffix);
      System.arraycopy(out.bytes(), previousStart, out.bytes(), start, prefix);
      System.arraycopy(input.array(), suffixStart, out.bytes(), start + prefix, suffix);
      previousStart = start;
      previousLength = prefix + suffix;
      out.starts()[i] = start;
      out.lengths()[i] = previousLength;
    }
  }
}
