package dev.anabranch.storage.spill;

import dev.anabranch.storage.vector.Batch;

/** Rows that were put aside, in memory or in a spill file. Any thread may load them. */
public interface StoredBatch {
  int rows();

  /** About the memory that the loaded batch takes. */
  long bytes();

  /** A flat batch that stays valid, and must not be changed. */
  Batch load();

  static StoredBatch inMemory(Batch flat) {
    record InMemory(Batch load, int rows, long bytes) implements StoredBatch {}
    return new InMemory(flat, flat.size(), flat.retainedBytes());
  }
}
