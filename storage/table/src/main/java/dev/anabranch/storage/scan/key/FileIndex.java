package dev.anabranch.storage.scan.key;

import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one data file that may have a key's value: all that do, and rarely one whose
 * key only hashes alike. It is loaded a part at a time. Threads share it.
 */
interface FileIndex {
  /** Reads the parts of an index that are not in memory. */
  interface Loader {
    /** The sorted entries of the rows at {@code from} to {@code to}; null if memory is short. */
    long @Nullable [] build(int from, int to);

    /** Some blocks of the index file; null if it is missing or damaged. */
    long @Nullable [][] read(IndexFile.Directory directory, int firstBlock, int count);

    /**
     * Whether the table's indexes all fit the cache, so that it pays to load more than is asked.
     */
    boolean hasRoom();
  }

  /** Adds the positions for one of the probe's values. False if a part could not be had. */
  boolean find(KeyProbe probe, int value, Positions out, @Nullable Loader loader);

  /** Without its parts, which the cache counts by themselves. */
  long heapBytes();
}
