package dev.anabranch.engine.hash;

/** A blocked Bloom filter over hashes: three bits in one word, so a test is one memory access. */
public final class BloomFilter {
  private static final int KEYS_PER_WORD = 4;

  private final long[] words;
  private final int shift;

  public BloomFilter(int keys) {
    words = new long[Integer.highestOneBit(Math.max(keys / KEYS_PER_WORD, 16)) * 2];
    shift = Slots.shift(words);
  }

  public void add(int[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      words[hashes[i] >>> shift] |= pattern(hashes[i]);
    }
  }

  /** Puts the rows that may have been added into {@code rows}, and counts them. */
  public int select(int[] hashes, int count, int[] rows) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      long missing = pattern(hashes[row]) & ~words[hashes[row] >>> shift];
      rows[found] = row;
      found += (int) (~(missing | -missing) >>> 63);
    }
    return found;
  }

  private static long pattern(int hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }
}
