package dev.anabranch.engine.hash;

import java.util.Arrays;

/** Row numbers grouped into buckets by a counting sort, ascending within each bucket. */
public final class Buckets {
  private final int[][] rows;

  /** Row i goes to bucket {@code bucketOf[i]}. */
  public Buckets(int[] bucketOf, int count, int buckets) {
    int[] sizes = new int[buckets];
    for (int row = 0; row < count; row++) {
      sizes[bucketOf[row]]++;
    }
    rows = new int[buckets][];
    Arrays.setAll(rows, bucket -> new int[sizes[bucket]]);
    for (int row = count - 1; row >= 0; row--) {
      int bucket = bucketOf[row];
      rows[bucket][--sizes[bucket]] = row;
    }
  }

  /** Partitions rows by hash. It overwrites each hash with the row's partition. */
  public static Buckets ofHashes(int[] hashes, int count, int partitions, int level) {
    for (int row = 0; row < count; row++) {
      hashes[row] = Hashing.partition(hashes[row], partitions, level);
    }
    return new Buckets(hashes, count, partitions);
  }

  public int[] get(int bucket) {
    return rows[bucket];
  }
}
