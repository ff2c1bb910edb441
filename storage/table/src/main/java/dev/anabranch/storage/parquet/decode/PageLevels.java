package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** One page's Dremel definition or repetition levels. */
public final class PageLevels {
  private final int max;
  private final int width;
  private int[] levels = {};
  private int count;
  private boolean allMax;
  private boolean filled;

  public PageLevels(int max) {
    this.max = max;
    this.width = Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  /** Takes the levels from the front of a page of version 1. */
  @SuppressWarnings("deprecation") // Old files have it.
  public void loadPrefixed(Encoding encoding, Bytes page, int entries) {
    if (max == 0) {
      load(page, entries);
    } else if (encoding == Encoding.BIT_PACKED) {
      loadHighBitsFirst(page.slice(((long) entries * width + 7) / Byte.SIZE), entries);
    } else {
      check(encoding == Encoding.RLE, "levels have an unknown encoding");
      load(page.slice(page.readInt()), entries);
    }
  }

  public void load(Bytes runs, int entries) {
    count = entries;
    filled = false;
    HybridDecoder decoder = new HybridDecoder(runs, width);
    allMax = max == 0 || entries == 0 || decoder.startsWithRun(max, entries);
    if (!allMax) {
      decoder.read(0, entries, room(), 0);
      checkRange();
    }
  }

  private void loadHighBitsFirst(Bytes packed, int entries) {
    count = entries;
    int[] out = room();
    for (int entry = 0; entry < entries; entry++) {
      out[entry] = 0;
      for (long bit = (long) entry * width; bit < (entry + 1L) * width; bit++) {
        int holder = packed.array()[packed.position() + (int) (bit >>> 3)];
        out[entry] = out[entry] << 1 | ((holder >> (7 - (bit & 7))) & 1);
      }
    }
    checkRange();
  }

  private int[] room() {
    levels = levels.length < count ? new int[count] : levels;
    filled = true;
    return levels;
  }

  private void checkRange() {
    int signs = 0;
    int missing = 0;
    for (int i = 0; i < count; i++) {
      signs |= max - levels[i];
      missing |= max ^ levels[i];
    }
    check(signs >= 0, "a level is out of range");
    allMax = missing == 0;
  }

  /** Of definition levels: whether no entry is null. */
  public boolean allMax() {
    return allMax;
  }

  public int[] values() {
    if (!filled) {
      Arrays.fill(room(), 0, count, max);
    }
    return levels;
  }

  public long retainedBytes() {
    return 4L * levels.length;
  }
}
