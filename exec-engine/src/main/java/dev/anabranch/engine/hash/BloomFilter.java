package dev.anabranch.engine.hash;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;

/** A blocked Bloom filter over hashes: three bits in one word, so a test is one memory access. */
public final class BloomFilter {
  private static final int KEYS_PER_WORD = 4;

  private final long[] words;
  private final int shift;

  /** Of the first rows of a flat vector. */
  public BloomFilter(Vector keys, int count, KeyIndex.Parallel parallel) {
    int size = Integer.highestOneBit(Math.max(count / KEYS_PER_WORD, 16)) * 2;
    shift = Integer.numberOfLeadingZeros(size) + 1;
    words = new Shares(count).bitmap(size, parallel, (bits, from, to) -> add(keys, from, to, bits));
  }

  private void add(Vector keys, int start, int end, long[] bits) {
    int[] hashes = new int[Math.min(end - start, Batch.MAX_ROWS)];
    for (int from = start; from < end; from += hashes.length) {
      int count = Math.min(hashes.length, end - from);
      Hashing.hash(new Vector[] {keys}, from, count, hashes);
      for (int i = 0; i < count; i++) {
        bits[hashes[i] >>> shift] |= pattern(hashes[i]);
      }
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
